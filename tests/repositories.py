"""A bare repository on disk that stands for a project's remote.

repository = Repository(tmp_path / "web.git", {"README.md": "Shop\\n"})
repository.commit({"cart.py": "total = 0\\n", "README.md": None}, branch="feature")
assert repository.files("feature") == {"cart.py": "total = 0\\n"}
"""

import os
import shutil
import subprocess

GIT = shutil.which("git")


class Repository:
    def __init__(self, path, files=None, *, default_branch="main"):
        """Without files, it has no commit."""
        self.path, self.remote, self.default_branch = path, str(path), default_branch
        path.mkdir(parents=True)
        self.git("init", "--bare", "--template=", f"--initial-branch={default_branch}")
        if files is not None:
            self.commit(files, message="Start")

    def git(self, *arguments, given=b""):
        return self._output(*arguments, given=given).strip()

    def commit(self, files, *, branch=None, message="Change"):
        """A file is text, bytes, or None to delete it. Text that starts with #! is executable.

        A new branch starts from the default one. Returns the commit.
        """
        branch = branch or self.default_branch
        parent = self.tip(branch) or self.tip()
        stream = f"commit refs/heads/{branch}\ncommitter dev <dev@example.com> now\n".encode()
        stream += _data(message.encode()) + (f"from {parent}\n".encode() if parent else b"")
        for name, content in files.items():
            if content is None:
                stream += f"D {name}\n".encode()
                continue
            content = content if isinstance(content, bytes) else content.encode()
            mode = 755 if content.startswith(b"#!") else 644
            stream += f"M {mode} inline {name}\n".encode() + _data(content)
        self.git("fast-import", "--quiet", "--date-format=now", given=stream)
        return self.tip(branch)

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def tip(self, branch=None):
        """The branch's last commit, or "" when there is no such branch."""
        name = f"refs/heads/{branch or self.default_branch}"
        return self.git("for-each-ref", "--format=%(objectname)", name)

    def read(self, name, *, branch=None):
        return self._output("cat-file", "blob", f"{branch or self.default_branch}:{name}")

    def files(self, branch=None):
        listing = self._output("ls-tree", "-rz", "--name-only", branch or self.default_branch)
        return {name: self.read(name, branch=branch) for name in listing.split("\0") if name}

    def subjects(self, branch=None):
        """Of the branch's commits, newest first."""
        branch = branch or self.default_branch
        return self.git("log", "--topo-order", "--format=%s", branch, "--").splitlines()

    def _output(self, *arguments, given=b""):
        return subprocess.run(
            [GIT, f"--git-dir={self.path}", *map(str, arguments)],
            env={"HOME": str(self.path), "PATH": os.defpath, "GIT_CONFIG_NOSYSTEM": "1"},
            input=given,
            check=True,
            capture_output=True,
        ).stdout.decode(errors="replace")


def _data(content):
    return b"data %d\n%b\n" % (len(content), content)
