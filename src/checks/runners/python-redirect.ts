import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Job } from './runner.js';

/**
 * A `sitecustomize` module, which every Python that a test starts loads after its `.pth` files. An editable install
 * leads to the user's tree, by a path or by a finder of its own. This sends each such import to the copy.
 */
const REDIRECT = `
import os, sys

TREE, COPY = os.environ.get("WITNESS_USER_TREE"), os.environ.get("WITNESS_COPY")


def inside(path, folder):
    return (path + os.sep).startswith(folder + os.sep)


ENVIRONMENTS = [p for p in map(os.path.realpath, (sys.prefix, sys.base_prefix)) if TREE and not inside(TREE, p)]


def in_copy(path):
    real = os.path.realpath(path)
    installed = "site-packages" in real.split(os.sep) or any(inside(real, p) for p in ENVIRONMENTS)
    return COPY + real[len(TREE):] if inside(real, TREE) and not installed else None


class Redirect:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        later = sys.meta_path[sys.meta_path.index(cls) + 1:]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None:
            return None
        if not spec.has_location:
            folders = list(spec.submodule_search_locations or [])
            if any(map(in_copy, folders)):
                spec.submodule_search_locations = [in_copy(folder) or folder for folder in folders]
            return spec
        copied = in_copy(spec.origin)
        if copied is None:
            return spec
        if not os.path.exists(copied):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        from importlib.util import spec_from_file_location
        return spec_from_file_location(name, copied)


if TREE and COPY:
    sys.path[:] = [in_copy(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, Redirect)
`;

export function pythonEnvironment({ own, top, userTop }: Pick<Job, 'own' | 'top' | 'userTop'>, paths: string[] = []) {
  writeFileSync(join(own, 'sitecustomize.py'), REDIRECT);
  return {
    PYTHONPATH: [own, ...paths, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    WITNESS_USER_TREE: userTop,
    WITNESS_COPY: top,
  };
}
