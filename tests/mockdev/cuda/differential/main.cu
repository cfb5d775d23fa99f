// Runs each rule in a process of its own, since some spoil the device. With an argument, only that one.
#include <sys/wait.h>
#include <unistd.h>

#include "rules.cuh"

int main(int argc, char** argv) {
  for (const auto& [name, rule] : all_rules()) {
    if (argc > 1 && name != argv[1]) continue;
    std::printf("[%s]\n", name.c_str());
    std::fflush(stdout);
    if (fork() == 0) {
      std::setvbuf(stdout, nullptr, _IOLBF, 0);
      rule();
      return 0;
    }
    int status = 0;
    wait(&status);
    if (status != 0) std::printf("ended with status %d\n", status);
  }
}
