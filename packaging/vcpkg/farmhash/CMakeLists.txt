cmake_minimum_required(VERSION 3.25)
project(farmhash CXX)

add_library(farmhash STATIC ${SOURCES}/farmhash.cc)
install(TARGETS farmhash)
