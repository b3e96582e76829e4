#include "core/formats/file_format.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace litelens {
namespace {

using namespace std::string_view_literals;
using Holds = FileFormat::Content;

struct KnownFormat {
  FileFormat format;
  std::array<std::string_view, 4> signatures;  // A question mark stands for any byte.
};

constexpr auto kKnownFormats = std::to_array<KnownFormat>({
    {{"JPEG", "a JPEG image", Holds::Image, ".jpg .jpeg .jpe .jfif"},
     {"\xff\xd8\xff\xe0\0"sv, "\xff\xd8\xff\xe1??Exif", "\xff\xd8\xff\xdb\0"sv,
      "\xff\xd8\xff\xee\0"sv}},
    {{"PNG", "a PNG image", Holds::Image, ".png"}, {"\x89PNG\r\n"}},
    {{"BMP", "a BMP image", Holds::Image, ".bmp"},
     {"BM????\0\0\0\0??\0\0\x28\0"sv, "BM????\0\0\0\0??\0\0\x6c\0"sv,
      "BM????\0\0\0\0??\0\0\x7c\0"sv}},
    {{"WebP", "a WebP image", Holds::Image, ".webp"}, {"RIFF????WEBP"}},
    {{"TIFF", "a TIFF image", Holds::Image, ".tif .tiff"},
     {"II*\0"sv, "MM\0*"sv, "II+\0\x08"sv, "MM\0+\0"sv}},
    {{"GIF", "a GIF image", Holds::Image, ".gif"}, {"GIF87a", "GIF89a"}},
    {{"HEIC", "a HEIC image", Holds::Image, ".heic .heif"}, {"????ftyphei", "????ftypmif1"}},
    {{"AVIF", "an AVIF image", Holds::Image, ".avif"}, {"????ftypavi"}},
    {{"JPEG XL", "a JPEG XL image", Holds::Image, ".jxl"}, {"????JXL \r\n"}},
    {{"JPEG 2000", "a JPEG 2000 image", Holds::Image, ".jp2 .j2k"}, {"????jP  \r\n"}},
    {{"Netpbm", "a Netpbm image", Holds::Image, ".ppm .pgm .pbm .pnm"}, {}},
    {{"OpenEXR", "an OpenEXR image", Holds::Image, ".exr"}, {"v/1\x01\x02"}},
    {{"DICOM", "a DICOM image", Holds::Image, ".dcm"}, {}},
    {{"camera raw", "a camera raw image", Holds::Image, ".dng .cr2 .cr3 .nef .arw"}, {}},
    {{"WAV", "a WAV sound", Holds::Sound, ".wav .wave"}, {"RIFF????WAVE", "RF64????WAVE"}},
    {{"FLAC", "a FLAC sound", Holds::Sound, ".flac"}, {"fLaC?\0"sv}},
    {{"Ogg", "an Ogg sound", Holds::Sound, ".ogg .oga .opus"}, {"OggS\0"sv}},
    {{"MP3", "an MP3 sound", Holds::Sound, ".mp3"}, {"ID3\2\0"sv, "ID3\3\0"sv, "ID3\4\0"sv}},
    {{"AIFF", "an AIFF sound", Holds::Sound, ".aiff .aif"}, {"FORM????AIF"}},
    {{"AAC", "an AAC sound", Holds::Sound, ".m4a .aac"}, {"????ftypM4A"}},
    {{"WMA", "a WMA sound", Holds::Sound, ".wma"}, {}},
    {{"MP4", "an MP4 video", Holds::Video, ".mp4 .mov .m4v"}, {"????ftyp"}},
    {{"AVI", "an AVI video", Holds::Video, ".avi"}, {"RIFF????AVI "}},
    {{"Matroska", "a Matroska video", Holds::Video, ".mkv .webm"}, {"\x1a\x45\xdf\xa3?\x42"}},
    {{"NumPy", "a NumPy array", Holds::Array, ".npy"}, {"\x93NUMPY"}},
    {{"NumPy archive", "a NumPy archive", Holds::Array, ".npz"}, {}},
    {{"HDF5", "an HDF5 file", Holds::Array, ".h5 .hdf5"}, {"\x89HDF\r\n\x1a\n"}},
    {{"MATLAB", "a MATLAB file", Holds::Array, ".mat"}, {"MATLAB "}},
    {{"Parquet", "a Parquet table", Holds::Array, ".parquet"}, {"PAR1\x15"}},
    {{"Excel", "an Excel workbook", Holds::Array, ".xlsx .xls"}, {"\xd0\xcf\x11\xe0\xa1\xb1"}},
    {{"TFRecord", "a TFRecord file", Holds::Array, ".tfrecord .tfrecords"}, {}},
    {{"pickle", "a Python pickle", Holds::Array, ".pkl .pickle .pt .pth"},
     {"\x80\x04\x95????\0\0\0\0"sv, "\x80\x05\x95????\0\0\0\0"sv}},
    {{"zip", "a zip archive", Holds::Archive, ".zip"}, {"PK\3\4?\0"sv}},
    {{"gzip", "a gzip file", Holds::Archive, ".gz .tgz"},
     {"\x1f\x8b\x08\x08", "\x1f\x8b\x08\0\0\0"sv}},
    {{"tar", "a tar archive", Holds::Archive, ".tar"}, {}},
    {{"bzip2", "a bzip2 file", Holds::Archive, ".bz2"}, {"BZh?1AY"}},
    {{"xz", "an xz file", Holds::Archive, ".xz"}, {"\3757zXZ"}},
    {{"7z", "a 7z archive", Holds::Archive, ".7z"}, {"7z\xbc\xaf\x27"}},
    {{"Zstandard", "a Zstandard file", Holds::Archive, ".zst"}, {"\x28\xb5\x2f\xfd"}},
    {{"RAR", "a RAR archive", Holds::Archive, ".rar"}, {"Rar!\x1a"}},
    {{"PDF", "a PDF document", Holds::Other, ".pdf"}, {"%PDF-"}},
    {{"SQLite", "an SQLite database", Holds::Other, ".sqlite"}, {"SQLite format"}},
    {{"TFLite", "a TensorFlow Lite model", Holds::Other, ".tflite"}, {"???\0TFL3"sv}},
    {{"program", "a program or library", Holds::Other, ".so .dll .exe"},
     {"\177ELF?\1\1", "MZ\x90\0\3"sv, "\xcf\xfa\xed\xfe???\1"}},
});

}  // namespace

const FileFormat* format_by_signature(Bytes head) {
  const auto fits = [text = as_text(head)](std::string_view signature) {
    return !signature.empty() && std::ranges::equal(signature, text.substr(0, signature.size()),
                                                    [](char wanted, char byte) {
                                                      return wanted == '?' || wanted == byte;
                                                    });
  };
  for (const KnownFormat& known : kKnownFormats) {
    if (std::ranges::any_of(known.signatures, fits)) return &known.format;
  }
  return nullptr;
}

const FileFormat* format_by_extension(std::string_view extension) {
  if (extension.size() < 2) return nullptr;
  const std::string wanted = ascii_lower(extension);
  const std::string before_another = wanted + ' ';
  for (const KnownFormat& known : kKnownFormats) {
    const std::string_view all = known.format.extensions;
    if (all.ends_with(wanted) || all.find(before_another) != all.npos) return &known.format;
  }
  return nullptr;
}

}  // namespace litelens
