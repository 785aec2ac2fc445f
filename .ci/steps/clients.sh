#!/usr/bin/env bash
# The Go, Java and Python clients: their linters; then each is installed outside the checkout as its
# users do, and runs its example and the scenario that all four clients share.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group solvers program tests
need_packages git
need_go
need_maven
configure build
build build jerboa client_driver
make_scratch

say "The stubs are those of proto/, and each package has the licence."
scripts/stubs.sh "$SCRATCH/stubs"
for stubs in go/v1 python/jerboa/v1; do
  diff -r -x __pycache__ "client/$stubs" "$SCRATCH/stubs/$stubs" || die "run scripts/stubs.sh"
done
cmp LICENSE client/go/LICENSE
cmp LICENSE client/python/LICENSE

say "The linters. Java's compiler is one, with every warning an error."
gofmt -d client/go tests/clients | diff /dev/null -
(cd client/go && go vet ./...)
need_python_tools ruff mypy numpy types-grpcio types-protobuf
python_style=(--no-cache --line-length 100 --exclude v1 client/python tests/clients)
ruff check --select E,F,W,B,UP,ANN --per-file-ignores 'tests/*:ANN' "${python_style[@]}"
ruff format --diff "${python_style[@]}"
(cd client/python && mypy --cache-dir "$ROOT/build/mypy" .)
fetch_jar() { mvn --batch-mode --quiet "$MAVEN_DEPENDENCY:copy" -Dartifact="$1" -DoutputDirectory="$TOOLS"; }
MAVEN_DEPENDENCY=org.apache.maven.plugins:maven-dependency-plugin:3.8.1
fetch_jar com.google.googlejavaformat:google-java-format:1.28.0:jar:all-deps
tracked '*.java' | xargs java -jar "$TOOLS/google-java-format-1.28.0-all-deps.jar" --dry-run --set-exit-if-changed

scripts/package_clients.sh
cd "$SCRATCH"
built=$ROOT/build/clients
# A repository of its own, so that what is tried need not be committed yet.
git init --quiet --initial-branch main origin
(cd "$ROOT" && tracked client/go client/python | xargs cp --parents -t "$SCRATCH/origin")
git -C origin add .
git -C origin -c user.name=ci -c user.email=ci@localhost commit --quiet --message clients

exec 3< <(exec "$ROOT/build/jerboa" serve --maps "$ROOT/demo" --listen 127.0.0.1:0 --log-level error)
server=$!
trap 'kill "$server"; rm -rf "$SCRATCH"' EXIT
read -r -t 60 -u 3 _ _ address

# plays SOURCE COMMAND...: the example is short, and its path is longer once it has shut the gate.
plays() {
  (($(wc -l <"$1") <= 30)) || die "$1 has over 30 lines"
  "${@:2}" "$address" 2>&1 | tee played | uniq
  grep -qE '\b10\b' played && grep -qE '\b76\.[89]' played
}

say "Python, from the wheel and from git."
/usr/bin/python3 -m venv venv
pip=(venv/bin/pip --quiet --disable-pip-version-check)
"${pip[@]}" install "git+file://$SCRATCH/origin#subdirectory=client/python"
cp "$ROOT/client/python/example.py" .
plays example.py venv/bin/python example.py
"${pip[@]}" uninstall --yes jerboa-client
"${pip[@]}" install "$built"/*.whl pytest pytest-timeout
plays example.py venv/bin/python example.py
mypy --strict --python-executable venv/bin/python --ignore-missing-imports example.py

say "Go, from the archive and from git."
tar -xzf "$built/jerboa-go.tar.gz"
git config --file gitconfig "url.file://$SCRATCH/origin.insteadOf" https://git.invalid/jerboa
git config --file gitconfig --add "url.file://$SCRATCH/origin.insteadOf" https://git.invalid/jerboa.git
for from in git.invalid/jerboa.git/client/go@main ../jerboa-go; do
  rm -rf game
  mkdir game
  cp "$ROOT/client/go/example/main.go" game
  (
    cd game
    go mod init game
    go mod edit -replace "jerboa=$from"
    GIT_CONFIG_GLOBAL=$SCRATCH/gitconfig GOPRIVATE=git.invalid go mod tidy
    go build
  )
  plays game/main.go game/game
done
cp "$ROOT/tests/clients/driver.go" game/main.go
(cd game && go vet && go build -race)

say "Java, from the jar."
mkdir java
cp "$ROOT"/tests/clients/{pom.xml,Driver.java} "$ROOT/client/java/Example.java" java
mvn --batch-mode --quiet org.apache.maven.plugins:maven-install-plugin:3.2.0:install-file \
  -Dfile="$(echo "$built"/*.jar)"
mvn --batch-mode --quiet --file java "$MAVEN_DEPENDENCY:copy-dependencies"
classes="$SCRATCH/java:$SCRATCH/java/target/dependency/*"
javac -Xlint:all -Werror -cp "$classes" java/*.java
plays java/Example.java java -cp "$classes" Example

JERBOA=$ROOT/build/jerboa DRIVER_CPP=$ROOT/build/tests/client_driver DRIVER_GO=$SCRATCH/game/game \
  DRIVER_JAVA="java -XX:TieredStopAtLevel=1 -cp $classes Driver" \
  DRIVER_PYTHON="$SCRATCH/venv/bin/python $ROOT/tests/clients/driver.py" \
  venv/bin/python -B -m pytest -q --timeout 120 -p no:cacheprovider "$ROOT/tests/clients"
