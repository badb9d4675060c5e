#include "fauxlet/simulation.hpp"

int main(int argc, char** argv) { return fauxlet::run_command_line(argc, argv, {}); }
