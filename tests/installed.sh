#!/usr/bin/env bash
# The .deb, the tarball and `cmake --install` each give a fauxlet that works by itself: installed.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "${1:?usage: installed.sh BUILD_FOLDER}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"

as_user=()
((EUID != 0)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

first_steps() { # PREFIX
  local home
  home=$(mktemp -d -p "$scratch")
  chmod 777 "$home"
  (cd "$home" && "${as_user[@]}" env PATH="$1/bin:/usr/bin:/bin" HOME="$home" sh -ec '
    fauxlet --version && fauxlet init && fauxlet run scenarios
    fauxlet explain pod/trainer --scenario scenarios/first.yaml') >output
  grep -q '^1 passed, 0 failed' output
  grep -q 'ok  *allocation' output
  test -s "$1/share/fauxlet/fauxlet.schema.json"
  test -s "$1/share/bash-completion/completions/fauxlet"
}

cmake --install "$build" --prefix "$scratch/a prefix" >/dev/null
first_steps "$scratch/a prefix"

cpack --config "$build/CPackConfig.cmake" -B packages >output 2>&1 || { cat output; exit 1; }
[[ $(dpkg-deb --field packages/*.deb Depends) =~ ^libc6\ \([^,]*\)$ ]] || { echo "the package needs more than the C library"; exit 1; }
dpkg-deb --extract packages/*.deb deb
first_steps "$scratch/deb/usr"
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components 1
first_steps "$scratch/tarball"

# A project's scenarios become its tests; its manifests do not.
mkdir -p "project/my scenarios"
cp -r tarball/share/doc/fauxlet/scenarios/basics/{one-gpu.yaml,manifests} "project/my scenarios"
sed 's/device=dev-0/device=dev-9/' "project/my scenarios/one-gpu.yaml" | iconv -t UTF-16 >"project/my scenarios/wrong.yml"
cat >project/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES NONE)
enable_testing()
find_package(fauxlet 0.1 REQUIRED)
fauxlet_add_scenarios("my scenarios" ARGS --seeds 2 PROPERTIES TIMEOUT 600)
CMAKE
cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$scratch/tarball" >/dev/null
ctest --test-dir project/build >output 2>&1 || true
grep -q 'my scenarios/one-gpu [.]* *Passed' output
grep -q '1 tests failed out of 2' output

# The manual's controller builds against the package alone, passes in a simulation, and leads on a served cluster.
example=tarball/share/doc/fauxlet/docs/examples/node-labeller
cmake -S $example -B labeller -G Ninja -DCMAKE_PREFIX_PATH="$scratch/tarball" >/dev/null
cmake --build labeller >output || { cat output; exit 1; }
ctest --test-dir labeller --output-on-failure --no-tests=error >output || { cat output; exit 1; }
cat >led.yaml <<'SCENARIO'
apiVersion: fauxlet/v1
kind: Scenario
drivers: [{name: gpu.example.com, devices: 1}]
steps:
  - run: POD_NAMESPACE=default timeout --preserve-status 3 labeller/node-labeller --leader-elect
  - expect: {object: {kind: Node, metadata: {labels: {example.com/has-devices: "true"}}}}
  - expect: {object: {kind: Lease, metadata: {name: node-labeller}}}
SCENARIO
tarball/bin/fauxlet run led.yaml >output || { cat output; exit 1; }
