// The XML parts of a workbook, which is a zip archive.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

struct zip;

namespace viaduct {

/// An XML element as it opens. Names come without their prefixes.
class XmlElement {
 public:
  XmlElement(const char* name, const char** attributes);

  /// Of an attribute. Empty if there is none.
  std::string_view operator[](std::string_view attribute) const;

  std::string_view name;

 private:
  const char** attributes_;
};

/// The callbacks that take a part's XML elements as it streams by.
struct XmlHandlers {
  std::function<void(const XmlElement&)> open;
  /// `text` is what followed the last element that opened.
  std::function<void(std::string_view name, std::string_view text)> close = [](auto, auto) {};
};

/// An open archive. One that is damaged, or unpacks to too much, is an InputError.
class WorkbookPackage {
 public:
  explicit WorkbookPackage(const std::filesystem::path& file);

  [[nodiscard]] const std::string& file() const { return file_; }
  void parse(const std::string& part, const XmlHandlers& handlers);
  [[noreturn]] void reject(std::string_view why) const;

 private:
  std::string file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace viaduct
