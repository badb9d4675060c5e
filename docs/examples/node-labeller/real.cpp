// This is the controller as a program for a real cluster.
#include "fauxlet/real/program.hpp"
#include "node_labeller.hpp"

int main(int argc, char** argv) {
  return fauxlet::wire::run_program({.name = "node-labeller", .program = label_nodes, .args = {argv + 1, argv + argc}});
}
