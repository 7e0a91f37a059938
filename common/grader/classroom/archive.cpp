#include "grader/classroom/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <stdexcept>

#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

using ArchiveHandle = std::unique_ptr<archive, decltype(&archive_free)>;

// Its upper half. conda-forge's libarchive cannot convert from any code page.
constexpr std::u16string_view kCodePage437 =
    u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
    u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

// libarchive spells names in the thread's locale, whatever the user's may be.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

void check_archive(const ArchiveHandle& handle, la_ssize_t status) {
  if (status >= ARCHIVE_OK) return;
  const char* cause = archive_error_string(handle.get());
  const auto lines = report::split_lines(cause != nullptr ? cause : "");
  throw std::runtime_error(lines.empty() ? "it is damaged" : unicode_name(lines.front()));
}

std::string pack_entries(const std::vector<ZipEntry>& entries, int (*set_format)(archive*)) {
  const Utf8Locale locale;
  std::string bytes;
  const ArchiveHandle writer(archive_write_new(), archive_free);
  check_archive(writer, set_format(writer.get()));
  archive_write_set_bytes_per_block(writer.get(), 0);
  const auto append = [](archive*, void* to, const void* data, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check_archive(writer, archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [path, content, mode] : entries) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                               archive_entry_free);
    archive_entry_set_pathname(header.get(), path.c_str());
    archive_entry_set_mode(header.get(), path.ends_with('/') ? AE_IFDIR | 0755 : AE_IFREG | mode);
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(content.size()));
    check_archive(writer, archive_write_header(writer.get(), header.get()));
    check_archive(writer, archive_write_data(writer.get(), content.data(), content.size()));
  }
  check_archive(writer, archive_write_close(writer.get()));
  return bytes;
}

FileKind kind_of_header(archive_entry* header) {
  const auto type = archive_entry_filetype(header);
  if (type == AE_IFLNK || archive_entry_hardlink(header) != nullptr) return FileKind::link;
  if (type == AE_IFDIR) return FileKind::folder;
  return type == AE_IFREG ? FileKind::file : FileKind::special;
}

ArchiveHandle open_archive(const ArchiveSource& source) {
  ArchiveHandle reader(archive_read_new(), archive_free);
  // By its directory alone, so that a zip that was cut short is not taken for a smaller one.
  archive_read_support_format_zip_seekable(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_xz(reader.get());
  const auto* bytes = std::get_if<std::string_view>(&source);
  const int opened =
      bytes != nullptr
          ? archive_read_open_memory(reader.get(), bytes->data(), bytes->size())
          : archive_read_open_filename(reader.get(), std::get<0>(source).c_str(), 1U << 14U);
  if (opened != ARCHIVE_OK) throw std::runtime_error("it is not a whole zip or tar file");
  return reader;
}

std::string entry_content(const ArchiveHandle& reader, archive_entry* header) {
  if (archive_entry_is_encrypted(header) != 0) throw std::runtime_error("it needs a password");
  const auto size = static_cast<std::size_t>(archive_entry_size(header));
  std::string content(size + 1, '\0');  // The spare byte finds a size that is not true.
  std::size_t filled = 0;
  for (la_ssize_t count = 1; count > 0 && filled <= size;) {
    count = archive_read_data(reader.get(), &content[filled], content.size() - filled);
    check_archive(reader, count);
    filled += static_cast<std::size_t>(count);
  }
  if (filled != size) throw std::runtime_error("it is not of the size that its archive states");
  content.pop_back();
  return content;
}

}  // namespace

std::string zip_bytes(const std::vector<ZipEntry>& entries) {
  return pack_entries(entries, archive_write_set_format_zip);
}

void write_zip(const std::filesystem::path& file, const std::vector<ZipEntry>& entries) {
  grader::replace_file(std::filesystem::absolute(file), zip_bytes(entries));
}

void read_archive(const ArchiveSource& source,
                  const std::function<void(const ArchiveEntry&)>& visit) {
  const Utf8Locale locale;
  ArchiveHandle reader = open_archive(source);
  archive_entry* header = nullptr;
  std::size_t visited = 0;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &header)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_WARN) check_archive(reader, status);
    const char* path = archive_entry_pathname(header);
    if (path == nullptr) throw std::runtime_error("a name in it is damaged");
    bool read_failed = false;
    visit({.path = path,
           .kind = kind_of_header(header),
           .size = static_cast<std::uint64_t>(archive_entry_size(header)),
           .offset = static_cast<std::uint64_t>(archive_filter_bytes(reader.get(), 0)),
           .read = [&] {
             read_failed = true;
             std::string content = entry_content(reader, header);
             read_failed = false;
             return content;
           }});
    ++visited;
    if (!read_failed || archive_format(reader.get()) != ARCHIVE_FORMAT_ZIP) continue;
    // A newer libarchive cannot go on after damage, but can skip an entry that it has not read.
    reader = open_archive(source);
    for (std::size_t i = 0; i < visited; ++i) archive_read_next_header(reader.get(), &header);
  }
}

// libarchive decodes, checks and composes names, but only those that it reads from an archive.
std::string unicode_name(const std::string& name) {
  if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) return name;
  const Utf8Locale locale;
  const std::string bytes = pack_entries({{name}}, archive_write_set_format_cpio_newc);
  const ArchiveHandle reader(archive_read_new(), archive_free);
  archive_read_support_format_cpio(reader.get());
  archive_entry* header = nullptr;
  if (archive_read_set_option(reader.get(), "cpio", "hdrcharset", "UTF-8") == ARCHIVE_OK &&
      archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) == ARCHIVE_OK &&
      archive_read_next_header(reader.get(), &header) == ARCHIVE_OK) {
    return archive_entry_pathname(header);
  }
  std::u16string decoded;
  for (const unsigned char byte : name) decoded += byte < 0x80 ? byte : kCodePage437[byte - 0x80];
  return std::filesystem::path(decoded).string();
}

}  // namespace clinic::classroom
