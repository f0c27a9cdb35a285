// For the tests of all that writes a pipeline out and reads it back.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "filters/runtime/pipeline.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope::test {

// Up to five stages, each with about half of its values given, and no files.
inline Pipeline random_pipeline(std::mt19937& random) {
  Pipeline pipeline;
  for (auto count = random() % 6; count > 0; --count) {
    StageConfig& config = pipeline.emplace_back(stage_types()[random() % stage_types().size()]);
    for (const Param& param : std::vector(config.params().begin(), config.params().end())) {
      if (random() % 2 == 0) continue;
      if (const auto* number = std::get_if<Number>(&param.kind)) {
        config.set(param.key, std::uniform_real_distribution(number->min, number->max)(random));
      } else if (const auto* choice = std::get_if<Choice>(&param.kind)) {
        config.set(param.key, choice->options[random() % choice->options.size()]);
      } else if (std::holds_alternative<Switch>(param.kind)) {
        config.set(param.key, random() % 2 == 0);
      } else if (std::holds_alternative<HexColour>(param.kind)) {
        config.set(param.key, std::to_string(100000 + random() % 900000));
      }
    }
  }
  return pipeline;
}

inline testing::AssertionResult has_same_values(const Pipeline& actual, const Pipeline& expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the counts differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (&actual[i].type() != &expected[i].type() || actual[i].enabled != expected[i].enabled) {
      return testing::AssertionFailure() << "stage " << i << " is another";
    }
    for (const Param& param : expected[i].params()) {
      if (actual[i].value(param.key) != expected[i].value(param.key) ||
          actual[i].chooses(actual[i].param(param.key)) != expected[i].chooses(param)) {
        return testing::AssertionFailure() << "stage " << i << " differs in " << param.key;
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace filterscope::test
