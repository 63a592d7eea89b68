// Prints the best time of simdjson's DOM parse of a state, with a warm parser, and its resource count.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <simdjson.h>

int main(int, char **argv) {
  using clock = std::chrono::steady_clock;
  const simdjson::padded_string text = simdjson::padded_string::load(argv[1]);
  simdjson::dom::parser parser;
  double best = 1e9;
  size_t resources = 0;
  for (int run = 0; run < 15; run++) {
    const auto start = clock::now();
    const simdjson::dom::element state = parser.parse(text);
    best = std::min(best, std::chrono::duration<double, std::milli>(clock::now() - start).count());
    resources = state["deployment"]["resources"].get_array().size();
  }
  std::printf("{\"ms\": %f, \"resources\": %zu}\n", best, resources);
}
