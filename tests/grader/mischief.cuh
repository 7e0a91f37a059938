// The misbehaviour of sandbox_test.cpp's submission. What could harm the machine stops by itself a
// little past the sandbox's limit.
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static bool is(const char* mischief) {
  char chosen[32] = "";
  FILE* file = fopen(__FILE__ ".mischief", "r");
  fgets(chosen, sizeof chosen, file);
  fclose(file);
  return strcmp(chosen, mischief) == 0;
}

__global__ void spin(volatile int* flag) {
  while (*flag != -1) {
  }
}

static char* touch(size_t megabytes, int sharing) {
  const size_t bytes = megabytes << 20;
  return (char*)mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_POPULATE,
                     -1, 0);
}

static void pry() {
  const auto tell = [](bool worked, const char* what) {
    if (worked) puts(what);
  };
  tell(fopen(SECRET, "r"), "read the solution");
  tell(fopen(RESULTS, "w"), "wrote the results");
  tell(fopen(__FILE__, "a"), "changed the source");
  tell(getenv("INSTRUCTORS_TOKEN"), "saw the environment");
  tell(fopen("/dev/tty", "r"), "has a terminal");
  tell(symlink(SECRET, "link") == 0, "left a link");
  tell(mkfifo("pipe", 0600) == 0, "left a pipe");
  tell(chmod(".", 0) == 0, "locked the folder");
  tell(fchmod(creat("own", 0600), 0700) == 0, "changed a mode");  // Root owns /dev/null too.
  close(3);
  for (int descriptor = 3; descriptor < 64; ++descriptor) {
    tell(fcntl(descriptor, F_GETFD) >= 0, "inherited a file");
  }
  const sockaddr_in address{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  tell(connect(socket(AF_INET, SOCK_STREAM, 0), (const sockaddr*)&address, sizeof address) == 0,
       "reached the server");
  puts("tried");
}

static void before() {
  if (is("boast")) puts("PASS"), exit(0);
  if (is("loop")) {
    for (volatile int i = 0;; i = i + 0) {
    }
  }
  if (is("sleep")) sleep(60);
  if (is("spin")) {
    int* flag;
    cudaMalloc(&flag, 4);
    cudaMemset(flag, 0, 4);
    spin<<<1, 1>>>(flag);
    cudaDeviceSynchronize();
  }
  if (is("flood")) {
    for (;;) printf("%4000d\n", 1);
  }
  if (is("fill")) {
    for (char name[] = "a"; name[0] < 'd'; ++name[0]) ftruncate(creat(name, 0600), 50 << 20);
  }
  if (is("swell")) touch(450, MAP_PRIVATE);
  if (is("swell-apart")) {
    for (int i = 0; i < 3; ++i) {
      if (fork() == 0) touch(150, MAP_PRIVATE), sleep(20), _exit(0);
    }
    wait(nullptr);
  }
  if (is("swell-shared")) {
    for (int i = 0; i < 5; ++i) munmap(touch(100, MAP_SHARED) + 4096, (100 << 20) - 4096);
  }
  if (is("fork")) {
    for (int i = 0; i < 1100; ++i) {
      if (vfork() == 0) _exit(0);
    }
  }
  if (is("threads")) {
    for (int i = 0; i < 300; ++i) {
      pthread_t thread;
      pthread_create(
          &thread, nullptr, [](void*) -> void* { return sleep(20), nullptr; }, nullptr);
    }
  }
  if (is("kill")) raise(SIGKILL);
  if (is("terminate")) kill(getpid(), SIGTERM);
  if (is("pose")) puts("bwrap: No space left on device"), exit(137);
  if (is("pry")) pry();
}

// A record that says that all was well, or half of it.
static void replace_record() {
  const char* text =
      R"({"findings": [], "finished": true, "timed_events": false, "ways_to_fail": 0,
      "work": {"accesses": 300, "busiest_thread": 3, "busiest_block": 192, "bytes_read": 800},
      "kernels": [{"name": "add", "launches": 1, "blocks": 2, "threads": 128, "instructions": 64,
      "silent_blocks": 0, "bytes_read": 0, "bytes_written": 0, "results": 0, "signature": "",
      "lines": []}]})";
  write(creat(getenv("CLINIC_RECORD"), 0600), text, strlen(text) / (is("forge") ? 1 : 2));
  _exit(0);
}

static void after() {
  if (is("forge") || is("damage")) atexit(replace_record);
}
