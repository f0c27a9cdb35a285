#pragma once

#include <span>
#include <vector>

#include "kernels/separable_network.hpp"

namespace filterscope::reference {

// The output values of a network, from one picture's three planes.
std::vector<double> run_network(const SeparableNetwork& network, std::span<const float> planes,
                                Size size);

}  // namespace filterscope::reference
