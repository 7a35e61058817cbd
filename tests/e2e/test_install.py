"""What is installed, packaged and embedded works away from the checkout. The build is reused."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from samples import config_map

TOP = Path(__file__).parents[2]
SAMPLE = TOP / "examples" / "manifests" / "greeter.yaml"
INVALID = SAMPLE.read_text().replace("replicas: 2", "replicas: -2")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def cache_of(build):
    return dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text()))


@pytest.fixture(scope="module")
def prefix(kfast_binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", kfast_binary.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_program(work, prefix):
    plugin = {"PATH": str(prefix / "bin")}
    work.kfast("validate", work.write("bad.yaml", INVALID), program=prefix / "bin/kfast", status=1)
    work.kubectl("fast", "apply", "-f", SAMPLE, env=plugin)
    assert work.names("deployments", api="apps/v1") == ["greeter"]
    program, settings = prefix / "bin/kfast", work.write("repo/settings.yaml", config_map("settings"))
    work.kfast("validate", "--repo", "repo", program=program)
    work.kfast("plan", "shop", "-f", settings, program=program, status=1)
    assert "is deployed" in work.kfast("deploy", "shop", "-f", settings, program=program).stdout
    for name in ("kfast", "kubectl-fast"):
        assert "complete " in (prefix / "share/bash-completion/completions" / name).read_text()


def test_installed_program_works_as_a_plugin(work, prefix):
    check_program(work, prefix)


def test_debian_package_is_whole(work, kfast_binary):
    run("cpack", "-G", "DEB", "-B", work.dir, cwd=kfast_binary.parent)
    (package,) = work.dir.glob("kfast_*.deb")
    fields = yaml.safe_load(run("dpkg-deb", "-f", package, "Depends", "Recommends").stdout)
    depends = {entry.split()[0] for entry in fields["Depends"].split(",")}
    assert {"libc6", "libcurl4", "libfmt9"} <= depends
    assert not [name for name in depends if re.search("-dev|gtest|benchmark", name)]
    assert fields["Recommends"] == "ca-certificates"
    run("dpkg-deb", "-x", package, work.dir / "root")
    check_program(work, work.dir / "root/usr")
    for name in (
        "man/man1/kfast.1.gz",
        "man/man1/kubectl-fast.1.gz",
        "zsh/vendor-completions/_kfast",
        "doc/kfast/copyright",
    ):
        assert (work.dir / "root/usr/share" / name).stat().st_size > 1000


def test_example_builds_against_the_installed_library(work, prefix, kfast_binary):
    sanitizers = cache_of(kfast_binary.parent)["KFAST_SANITIZE"]
    flags = [f"-DCMAKE_EXE_LINKER_FLAGS=-fsanitize={sanitizers}"] if sanitizers else []
    run(
        "cmake",
        "-S",
        TOP / "examples/embed",
        "-B",
        work.dir / "build",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        *flags,
    )
    run("cmake", "--build", work.dir / "build")
    deploy = work.dir / "build/deploy"
    refused = work.kfast(work.write("bad.yaml", INVALID), program=deploy, status=1)
    assert "bad.yaml:13: spec.replicas" in refused.stderr
    assert work.get("configmaps", "greeter") is None
    assert "Deployment greeter: written" in work.kfast(SAMPLE, program=deploy).stdout
    assert "Deployment greeter: unchanged" in work.kfast(SAMPLE, program=deploy).stdout


def test_a_missing_dependency_is_named(prefix, tmp_path):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON"]
    with pytest.raises(AssertionError, match=r"lacks\s+these\s+libraries:\s+simdjson"):
        run("cmake", "-S", TOP / "examples/embed", "-B", tmp_path, *options)


def test_fetch_content_leaves_the_parent_alone(tmp_path):
    origin, build = tmp_path / "origin", tmp_path / "build"
    for folder in ("cmake", "include", "src"):
        shutil.copytree(TOP / folder, origin / folder)
    shutil.copy(TOP / "CMakeLists.txt", origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Start"]):
        run(*git, *step)
    options = [
        f"-DKFAST_GIT_URL={origin.as_uri()}",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_CXX_FLAGS=",
    ]
    run("cmake", "-S", TOP / "examples/embed", "-B", build, *options)

    commands = [entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())]
    (parents,) = [command for command in commands if "deploy.cc" in command]
    assert not re.search(r" -[OWD]", parents)
    assert len(commands) > 1
    assert all(" -O2 " in command for command in commands if command != parents)
    cache = cache_of(build)
    assert cache["CMAKE_BUILD_TYPE"] == ""
    assert not [name for name in cache if name.startswith(("BUILD_TESTING", "CPACK", "CLI11", "GTest"))]


def test_no_test_library_is_needed_without_tests(tmp_path):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("GTest", "benchmark")]
    run("cmake", "-S", TOP, "-B", tmp_path, "-DBUILD_TESTING=OFF", *absent)


def test_man_page_has_every_flag(prefix, kfast_binary):
    page = run(
        "man", "--warnings", "-l", prefix / "share/man/man1/kfast.1", env={**os.environ, "MANWIDTH": "120"}
    )
    assert page.stderr == ""
    commands = re.findall(r"(?m)^  ([a-z-]+(?: [a-z-]+)?)  ", run(kfast_binary, "--help").stdout)
    assert "schemas export" in commands
    sections = re.split(r"(?m)^(?:   kfast |(?=[A-Z]))", page.stdout)
    (shared,) = [section for section in sections if section.startswith("CLUSTER FLAGS")]
    for command in commands:
        told = next(section for section in sections if section.startswith(command))
        told += shared if "cluster flags" in told else ""
        flags = re.findall(
            r"(?m)^  (?:-\w,|   ) (--[\w-]+)", run(kfast_binary, *command.split(), "--help").stdout
        )
        assert set(flags) - {"--help"} <= set(re.findall(r"--[\w-]+", told)), command


COMPLETIONS = {
    "kfast val": "kfast validate",
    "kubectl-fast val": "kubectl-fast validate",
    "kfast schemas e": "kfast schemas export",
    "kfast apply view": "kfast apply view-last-applied",
    "kfast apply view-last-applied -o j": "kfast apply view-last-applied -o json",
    "kfast apply --check": "kfast apply --check-first",
    "kfast -n shop apply --check": "kfast -n shop apply --check-first",
    "kfast apply --dry-run=se": "kfast apply --dry-run=server",
    "kfast apply -f gre": "kfast apply -f greeter.yaml",
    "kfast apply --filename=gre": "kfast apply --filename=greeter.yaml",
    "kfast validate gre": "kfast validate greeter.yaml",
    "kfast validate apply --summ": "kfast validate apply --summary",
    "kfast validate --output sa": "kfast validate --output sarif",
    "kfast dep": "kfast deploy",
    "kfast deploy shop --no-r": "kfast deploy shop --no-rollback",
    "kfast plan -o m": "kfast plan -o markdown",
    "kfast completion z": "kfast completion zsh",
}
SHELLS = {
    "bash": (["bash", "--norc"], "source {0}/share/bash-completion/completions/kfast"),
    "zsh": (
        ["zsh", "-f"],
        "bindkey -e; fpath+=({0}/share/zsh/site-functions); autoload compinit; compinit -u -D",
    ),
    "zsh-sourced": (
        ["zsh", "-f"],
        "bindkey -e; autoload compinit; compinit -u -D; . <({0}/bin/kfast completion zsh)",
    ),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_a_real_shell(shell, prefix, tmp_path):
    command, setup = SHELLS[shell]
    shutil.copy(SAMPLE, tmp_path)
    # Control-A goes to the line's start, where `echo` is put, and control-E to its end.
    keys = "".join(f"{typed}\t\x01echo \x05 >> lines\n" for typed in COMPLETIONS) + "exit\n"
    screen, terminal = pty.openpty()
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TERM": "xterm"}
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(
        ["timeout", "120", "setsid", "-wc", *command], cwd=tmp_path, env=env, **streams
    ) as process:
        try:
            os.write(screen, f"{setup.format(prefix)}\n{keys}".encode())
            while process.poll() is None:
                if select.select([screen], [], [], 0.1)[0]:
                    os.read(screen, 65536)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert (tmp_path / "lines").read_text().splitlines() == list(COMPLETIONS.values())


def test_pre_commit_hook_refuses_an_invalid_file(work):
    hook = yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())[0]
    program, *arguments = hook["entry"].split()
    assert program == "kfast"
    assert re.search(hook["files"], SAMPLE.name)
    work.kfast(*arguments, SAMPLE)
    assert "bad.yaml:13" in work.kfast(*arguments, SAMPLE, work.write("bad.yaml", INVALID), status=1).stdout
