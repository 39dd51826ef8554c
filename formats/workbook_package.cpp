// The XML parts of a workbook, by libzip and Expat.
#include "formats/workbook_package.hpp"

#include <expat.h>
#include <zip.h>

#include <vector>

#include "formats/input_file.hpp"

namespace viaduct {
namespace {

constexpr std::uint64_t max_unpacked_mebibytes = 256;
constexpr int deepest_nesting = 64;

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Expat's parser for one part. No exception may pass through its C, so one is kept for `feed`.
class XmlParser {
 public:
  XmlParser(const WorkbookPackage& package, const XmlHandlers& handlers)
      : package_(&package), handlers_(&handlers) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), callback<&XmlParser::open>, callback<&XmlParser::close>);
    XML_SetCharacterDataHandler(parser_.get(), callback<&XmlParser::add_text>);
  }

  /// No bytes end the part. Says whether it is well formed so far.
  bool feed(const char* bytes, int count) {
    const XML_Status status = XML_Parse(parser_.get(), bytes, count, count == 0 ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    return status == XML_STATUS_OK;
  }

 private:
  template <auto method, class... Args>
  static void callback(void* data, Args... args) {
    auto* self = static_cast<XmlParser*>(data);
    try {
      if (!self->failure_) (self->*method)(args...);
    } catch (...) {
      self->failure_ = std::current_exception();
    }
  }

  void open(const char* name, const char** attributes) {
    if (++depth_ > deepest_nesting) package_->reject("its XML is nested too deeply");
    text_.clear();
    handlers_->open({name, attributes});
  }

  void close(const char* name) {
    --depth_;
    handlers_->close(without_prefix(name), text_);
  }

  void add_text(const char* text, int size) { text_.append(text, size); }

  const WorkbookPackage* package_;
  const XmlHandlers* handlers_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::string text_;
  int depth_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

XmlElement::XmlElement(const char* own_name, const char** attributes)
    : name(without_prefix(own_name)), attributes_(attributes) {}

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

WorkbookPackage::WorkbookPackage(const std::filesystem::path& file)
    : file_(file.string()), archive_(nullptr, zip_discard) {
  open_input(file);
  archive_.reset(zip_open(file.c_str(), ZIP_RDONLY, nullptr));
  if (!archive_) reject("it is damaged, has a password, or is of another format");
}

void WorkbookPackage::reject(std::string_view why) const {
  throw InputError("{}: cannot read this workbook: {}; save it again as .xlsx", file_, why);
}

void WorkbookPackage::parse(const std::string& part, const XmlHandlers& handlers) {
  zip_stat_t stated{};
  zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &stated);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> bytes(
      zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!bytes) reject("a part is missing, or it is of another format");
  if (stated.size > (max_unpacked_mebibytes << 20U) - unpacked_bytes_) {
    throw InputError("{}: a workbook unpacks to at most {} MiB; save the sheet as CSV", file_,
                     max_unpacked_mebibytes);
  }
  unpacked_bytes_ += stated.size;
  XmlParser parser(*this, handlers);
  std::vector<char> piece(1 << 16);
  for (zip_int64_t count = 1; count > 0; stated.size -= count) {
    count = zip_fread(bytes.get(), piece.data(), piece.size());
    if (count < 0 || std::cmp_greater(count, stated.size) ||
        !parser.feed(piece.data(), static_cast<int>(count)))
      reject("a part is damaged");
  }
}

}  // namespace viaduct
