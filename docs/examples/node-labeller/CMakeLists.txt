cmake_minimum_required(VERSION 3.25)
project(node-labeller LANGUAGES CXX)
find_package(fauxlet REQUIRED)

add_executable(simulated simulated.cpp node_labeller.cpp)
target_link_libraries(simulated PRIVATE fauxlet::sim)

add_executable(node-labeller real.cpp node_labeller.cpp)
target_link_libraries(node-labeller PRIVATE fauxlet::real)

enable_testing()
fauxlet_add_scenarios(label-follows-the-driver.yaml PROGRAM simulated ARGS --chaos --seeds 5)
