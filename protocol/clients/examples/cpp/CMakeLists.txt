cmake_minimum_required(VERSION 3.16)
project(Walk LANGUAGES CXX)

find_package(Cindertide REQUIRED)
add_executable(walk walk.cpp)
target_compile_features(walk PRIVATE cxx_std_17)
target_link_libraries(walk PRIVATE Cindertide::client)
