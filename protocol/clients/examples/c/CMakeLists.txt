cmake_minimum_required(VERSION 3.16)
project(Ignite LANGUAGES C)

find_package(Cindertide REQUIRED)
add_executable(ignite ignite.c)
target_link_libraries(ignite PRIVATE Cindertide::client)
