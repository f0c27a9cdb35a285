#include "media/output/partial_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "media/ffmpeg/av.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

fs::path partial_name(fs::path target, int attempt) {
  const std::string count = attempt == 1 ? "" : fmt::format("-{}", attempt);
  return target.replace_extension(fmt::format(".partial{}{}", count, target.extension().string()));
}

media::Descriptor open_stream(const fs::path& path) {
  // Opening a file again would give it a second position, and others would write over our bytes.
  if (path == "/dev/stdout") return media::Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  if (path == "/dev/stderr") return media::Descriptor(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  return media::Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code absent;
  return path == "/dev/stdout" || path == "/dev/stderr" || fs::is_other(path, absent);
}

fs::path resolved_path(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : result;
}

void check_replaceable(const fs::path& target, bool overwrite, const media::InputFiles& inputs) {
  std::error_code absent;
  if (fs::is_directory(target, absent)) {
    throw Error(fmt::format("{} is a folder; name a file", target.string()));
  }
  if (is_stream(target) || !fs::exists(target, absent)) return;
  if (inputs.contains(target)) {
    throw UsageError(fmt::format("{} is the input; choose another name", target.string()));
  }
  if (!overwrite) throw Error(fmt::format("{} exists; add -y to replace it", target.string()));
}

PartialFile::PartialFile(const fs::path& target, bool overwrite)
    : target_(target), action_("write " + target.string()), overwrite_(overwrite) {
  check_replaceable(target, overwrite);
  std::error_code absent;
  if (is_stream(target)) {
    path_ = target;
    is_settled_ = true;
    file_ = open_stream(target);
  } else {
    if (fs::is_symlink(target, absent) && fs::exists(target, absent)) {
      target_ = fs::canonical(target);
    }
    // A private file stays private.
    const fs::file_status old = fs::status(target_, absent);
    const mode_t mode = fs::exists(old) ? static_cast<mode_t>(old.permissions()) | 0600 : 0666;
    for (int attempt = 1; attempt == 1 || (!file_ && errno == EEXIST); ++attempt) {
      path_ = partial_name(target_, attempt);
      file_ = media::Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    }
  }
  if (!file_) {
    throw Error(fmt::format("cannot {}: {}; choose another place", action_,
                            media::error_text(AVERROR(errno))));
  }
}

PartialFile::~PartialFile() {
  if (!is_settled_) unlink(path_.c_str());
}

void PartialFile::write(std::span<const std::uint8_t> bytes) {
  media::check_av(media::write_all(file_.get(), bytes), action_);
}

void PartialFile::commit() {
  if (is_direct()) return;
  // Some file systems tell of a full disk only now.
  if (fdatasync(file_.get()) != 0 && errno != EINVAL) media::check_av(AVERROR(errno), action_);
  check_replaceable(target_, overwrite_);
  if (rename(path_.c_str(), target_.c_str()) != 0) media::check_av(AVERROR(errno), action_);
  is_settled_ = true;
}

void save_file(const fs::path& path, std::string_view content, bool overwrite) {
  std::error_code reported_on_writing;
  fs::create_directories(path.parent_path(), reported_on_writing);
  PartialFile file(path, overwrite);
  file.write(content);
  file.commit();
}

}  // namespace filterscope
