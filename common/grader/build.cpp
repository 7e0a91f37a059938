#include "grader/build.hpp"

#include <algorithm>

#include "grader/build_errors.hpp"
#include "grader/compile.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/parallel.hpp"
#include "grader/stand_ins.hpp"
#include "grader/toolchain.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

Arguments runtime_flags(const BuildRequest& request) {
  if (request.gpu_architecture) return {toolchain().cuda_runtime, "-ldl", "-lrt", "-pthread"};
  const fs::path libraries = installation().build / "lib";
  return {"-no-pie",
          "-fsanitize=address",
          "-Wl,--wrap=free,--wrap=_ZdlPvm,--wrap=_ZdaPv,--wrap=memset,--wrap=memcpy,--wrap=memmove",
          "-L",
          libraries,
          "-lclinic_runtime",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          libraries};
}

// In the sources' order, on all cores.
std::vector<Built> compile_all(const BuildRequest& request, const fs::path& scratch,
                               const std::stop_token& stop) {
  std::vector<Built> objects(request.sources.size());
  for_each_in_parallel(objects.size(), usable_cores(), [&](std::size_t i) {
    const fs::path folder = scratch / std::to_string(i);
    fs::create_directory(folder);
    objects[i] = compile(request.sources[i], request, folder, stop);
  });
  return objects;
}

bool uses_others_device_code(const Built& object) {
  return std::ranges::any_of(object.findings, [](const report::Finding& error) {
    return error.message.ends_with("is treated as a static definition") ||
           error.message.starts_with(kUndefinedDeviceFunction);
  });
}

// The simulator links no device code, so the CUDA files are compiled again, as one.
std::vector<Built> join_device_code(BuildRequest request, std::vector<Built> apart,
                                    const fs::path& scratch, const std::stop_token& stop) {
  std::vector<Built> objects;
  std::string includes;
  for (std::size_t i = 0; i < apart.size(); ++i) {
    const fs::path source = fs::absolute(request.sources[i]).lexically_normal();
    if (language_of(source, read_source(source)) == ".cu") {
      includes += include_line(source);
    } else {
      objects.push_back(std::move(apart[i]));
    }
  }
  const fs::path folder = scratch / "joined";
  replace_file(folder / "joined.cu", includes);
  request.nvcc_flags.emplace_back("-rdc=true");
  Built joined = compile(folder / "joined.cu", request, folder, stop);
  if (!joined.succeeded()) {
    for (const Built& alone : compile_all(request, folder, stop)) {
      if (!alone.succeeded()) return {alone};  // The program's own fault.
    }
    const report::Finding error = joined.findings.front();
    joined.findings = {
        {.kind = report::Kind::unsupported,
         .message = "these files share device code, which the simulator can run only if they also "
                    "compile as one file, and they do not",
         .locations = error.locations,
         .notes = {"the compiler says: " + error.message},
         .help = "give each header a `#pragma once`, and rename what two files both define"}};
  }
  objects.push_back(std::move(joined));
  return objects;
}

}  // namespace

Built build_program(const BuildRequest& request, const fs::path& scratch,
                    const std::stop_token& stop) {
  const bool simulated = !request.gpu_architecture;
  std::vector<Built> objects = compile_all(request, scratch, stop);
  if (simulated && objects.size() > 1 && std::ranges::any_of(objects, uses_others_device_code)) {
    objects = join_device_code(request, std::move(objects), scratch, stop);
  }
  Arguments arguments{toolchain().host_compiler, "-o", "program"};
  std::vector<std::string> inputs;
  for (Built& object : objects) {
    if (!object.succeeded()) return std::move(object);
    arguments.push_back(object.file);
    append(inputs, object.inputs);
  }
  append(arguments, request.link_flags);
  append(arguments, runtime_flags(request));
  ProcessResult result = run_tool(arguments, request, scratch, stop);
  if (const auto source = stand_ins_for(undefined_symbols(result)); source && simulated) {
    write_file(scratch / "stand_ins.c", *source);
    arguments.insert(arguments.begin() + 1, {"-x", "c", "stand_ins.c", "-x", "none"});
    result = run_tool(arguments, request, scratch, stop);
  }
  if (!result.succeeded()) return {.findings = link_errors(result, simulated), .inputs = inputs};
  // In a sandbox, the linker cannot.
  fs::permissions(scratch / "program", fs::perms::owner_exec | fs::perms::group_exec,
                  fs::perm_options::add);
  return {.file = scratch / "program", .inputs = inputs};
}

}  // namespace clinic::grader
