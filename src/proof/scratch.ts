// A copy of a tree outside the user's, in which tests may do as they like. It is kept between calls, and every
// file in it is checked, so that nothing of an earlier run or call can decide a result.
import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { ifReadable } from '../base/lenient.js';
import { memoized } from '../base/memo.js';
import { guarded } from '../checks/guardian.js';
import { copyOfCommit, EXECUTABLE, SYMLINK } from '../git/checkout.js';
import type { Repository } from '../git/repository.js';
import type { Workspace } from '../workspace/workspace.js';
import { type CommittedFile, committedFiles } from './committed-files.js';
import { Mirror } from './mirror.js';
import { type Content, contentOnDisk, type Overlay, uncommittedFiles } from './overlay.js';
import { packageFiles, redirected } from './packages.js';
import { keepScratchFolder, removeScratchFolder, takeScratchFolder } from './scratch-folder.js';

const ABOUT_PACKAGES = /\/(?:package\.json$|node_modules(?:\/|$))/;

export class Scratch {
  readonly workspace: Workspace;
  /** The top of the user's tree, and its place and the root's in the copy. */
  readonly userTop: string;
  readonly top: string;
  readonly root: string;
  /** For files of our own, beside the copy. They last until the next reset. */
  readonly folder: string;
  /** What is known of the project's build in this copy. */
  readonly builds = {
    /** For each test file, once that is known, whether it needs the build. */
    needs: new Map<string, boolean>(),
    /** The files that have passed although the build had failed. */
    undemanding: new Set<string>(),
    states: new Map<string, { overlay: Overlay; failure?: string }>(),
  };
  /** The top and the root as paths from `folder`, like the keys of the maps here. */
  readonly #places: { top: string; root: string };
  readonly #mirror: Mirror;
  readonly #uncommitted: Overlay;
  #committed = new Map<string, CommittedFile>();
  #aboutPackages: string[] = [];
  /** Where `node_modules` folders go that are not the tree's own. */
  #packageFolders = new Set<string>();
  #isUntouched = false;
  /** A folder in which a sweep has failed would fail the next call too. */
  #isSound = false;
  /** What the last reset has laid, and the state in which the last run has begun. */
  #laid: Overlay = new Map();
  #lastRun: { outline: string; usesPackages: boolean } | undefined;
  /** Set inside `checkedAfterwards`. */
  #deferral: { hasSkipped: boolean; isSkipping: boolean; isSpoilt: boolean } | undefined;

  /** A copy of a commit, or else of the working tree without its ignored files. It is given up when the workspace's work ends. */
  static async of(workspace: Workspace, commit?: string): Promise<Scratch> {
    const repository = workspace.requireRepository('a scratch copy');
    const uncommitted = commit === undefined ? await uncommittedFiles(repository) : new Map();
    const scratch = new Scratch(workspace, repository, uncommitted);
    const tip = commit ?? (await repository.head());
    const place = `${scratch.#places.top}/`;
    if (tip !== undefined)
      scratch.#committed = await committedFiles({ top: scratch.userTop, commit: tip, place }, scratch.folder);
    scratch.#aboutPackages = [...scratch.#committed.keys()].filter((path) =>
      ABOUT_PACKAGES.test(path.slice(place.length - 1)),
    );
    await scratch.reset();
    return scratch;
  }

  private constructor(workspace: Workspace, repository: Repository, uncommitted: Overlay) {
    this.workspace = workspace;
    this.userTop = repository.location.top;
    const { folder, stamps } = takeScratchFolder(this.userTop);
    this.folder = folder;
    this.#mirror = new Mirror(folder, stamps);
    const releases = [folder, workspace.scratch()].map((one) => guarded({ folder: one }));
    workspace.closeLater({
      close: () => {
        // Only what is committed stays: an untracked file, or what a test has written, may hold a secret.
        const sweep = () => this.#mirror.sweep(this.#committed, { spared: this.#packageFolders });
        if (this.#isSound && ifReadable(sweep)) keepScratchFolder(folder, this.userTop, this.#mirror.stamps);
        else removeScratchFolder(folder);
        for (const release of releases) release();
      },
    });
    // Some tests go by the name of their project's folder.
    const top = posix.join('in', basename(this.userTop));
    this.#places = { top, root: posix.join(top, ...repository.prefix) };
    this.top = join(folder, top);
    this.root = join(folder, this.#places.root);
    this.#uncommitted = uncommitted;
  }

  /** Makes the copy the tree with `overlay` over it, whatever an earlier run has done to it. */
  async reset(overlay: Overlay = new Map()): Promise<void> {
    const laid: Overlay = new Map();
    for (const [path, content] of [...this.#uncommitted, ...overlay]) {
      if (!resolve(this.root, path).startsWith(this.root + sep))
        throw new WitnessError('invalid-input', `${path} leaves the repository`);
      laid.set(posix.join(this.#places.root, path), content);
    }
    await this.#resetTo(laid, this.#deferral !== undefined);
  }

  /** The files under the root that are not as the last reset has left them, apart from installed packages. */
  written(): Overlay {
    const files: Overlay = new Map();
    const visit = (folder: string) => {
      for (const entry of readdirSync(join(this.root, folder), { withFileTypes: true })) {
        const path = posix.join(folder, entry.name);
        const place = posix.join(this.#places.root, path);
        if (this.#packageFolders.has(place) || this.#mirror.isAsWritten(place)) continue;
        if (entry.isDirectory()) visit(path);
        else files.set(path, contentOnDisk(join(this.root, path)));
      }
    };
    visit('');
    return files;
  }

  /** To be called before a program is started in the copy. */
  prepareRun({ usesPackages }: { usesPackages: boolean }): void {
    this.#isUntouched = false;
    if (usesPackages !== this.#lastRun?.usesPackages) this.#spoil();
    if (!this.#deferral?.isSkipping) this.#resetPackages(usesPackages);
    this.#lastRun = { outline: this.#deferral ? this.#mirror.outline() : '', usesPackages };
    this.#mirror.awaitNextTick();
  }

  /**
   * Checking every file takes longer than a quick test. Between the runs of `work`, it is put off for as long as no
   * folder changes. If a file then turns out to have been written, `work` is done again, with a check before each run.
   */
  async checkedAfterwards<T>(work: () => Promise<T>): Promise<T> {
    const deferral = { hasSkipped: false, isSkipping: false, isSpoilt: false };
    this.#deferral = deferral;
    try {
      const result = await work();
      if (deferral.hasSkipped) {
        await this.#resetTo(this.#laid, false);
        this.#resetPackages(this.#lastRun?.usesPackages ?? false);
      }
      if (!deferral.isSpoilt) return result;
    } finally {
      this.#deferral = undefined;
    }
    return work();
  }

  async #resetTo(laid: Overlay, maySkip: boolean): Promise<void> {
    this.#isSound = false;
    const packageFolders = this.#packageFoldersWith(laid);
    const shapeOf = (files: Overlay, folders: Set<string>) => [...files.keys(), ...folders].join('\0');
    const isAlike = shapeOf(laid, packageFolders) === shapeOf(this.#laid, this.#packageFolders);
    const hasLinks = [...laid.values(), ...this.#laid.values()].some((content) => content?.mode === SYMLINK);
    const isSkipping = maySkip && isAlike && !hasLinks && this.#lastRun?.outline === this.#mirror.outline();
    if (this.#deferral) Object.assign(this.#deferral, { isSkipping }, isSkipping && { hasSkipped: true });
    if (isSkipping) for (const [path, content] of this.#laid) content && this.#remove(join(this.folder, path));
    else {
      const sweep = { except: laid, spared: packageFolders, isUntouched: this.#isUntouched };
      const missing = this.#mirror.sweep(this.#committed, sweep);
      if (missing.length > 0 || !isAlike) this.#spoil();
      await this.#checkOut(missing);
    }
    for (const [path, content] of laid) {
      if (content) this.#write(join(this.folder, path), content);
      this.#mirror.watchFoldersOf(path);
    }
    mkdirSync(this.root, { recursive: true });
    [this.#laid, this.#packageFolders, this.#isUntouched, this.#isSound] = [laid, packageFolders, !isSkipping, true];
  }

  #resetPackages(usesPackages: boolean): void {
    this.#isSound = false;
    for (const from of this.#packageFolders)
      for (const [path, file] of this.#mirror.sweep(usesPackages ? this.#packagesIn(from) : new Map(), { from })) {
        this.#spoil();
        mkdirSync(dirname(join(this.folder, path)), { recursive: true });
        file.write();
        this.#mirror.note(path, file);
      }
    this.#isSound = true;
  }

  /** For when a run that has begun without a check may have met what an earlier one has written. */
  #spoil(): void {
    if (this.#deferral?.hasSkipped) this.#deferral.isSpoilt = true;
  }

  #packageFoldersWith(laid: Overlay): Set<string> {
    const paths = [...this.#aboutPackages, ...laid.keys()].filter((path) => laid.get(path) !== null);
    const homes = paths.filter((path) => path.endsWith('/package.json')).map((path) => posix.dirname(path));
    const folders = [this.#places.top, ...homes].map((home) => `${home}/node_modules`);
    return new Set(folders.filter((folder) => !paths.some((path) => `${path}/`.startsWith(`${folder}/`))));
  }

  readonly #packagesIn = memoized(Infinity, (folder) => {
    const found = packageFiles(this, folder.slice(this.#places.top.length), this.workspace.config().prove.linkPackages);
    return new Map([...found].map(([path, file]) => [folder + path, file]));
  });

  async #checkOut(missing: [string, CommittedFile][]): Promise<void> {
    for (const checkout of new Set(missing.map(([, file]) => file.checkout))) {
      const { top, commit, place } = checkout;
      const paths = missing.flatMap(([path, file]) => (file.checkout === checkout ? path.slice(place.length) : []));
      mkdirSync(join(this.folder, place), { recursive: true });
      await copyOfCommit(top, commit, resolve(this.folder, place), { index: join(this.folder, 'index'), paths });
    }
    for (const [path, file] of missing) {
      const link = file.isLink ? contentOnDisk(join(this.folder, path)) : null;
      if (link?.mode === SYMLINK) this.#write(join(this.folder, path), link);
      this.#mirror.note(path, file);
    }
  }

  #remove(path: string): void {
    rmSync(path, { force: true });
    for (let folder = dirname(path); folder !== this.top; folder = dirname(folder)) {
      if (ifExists(() => readdirSync(folder))?.length !== 0) return;
      rmdirSync(folder);
    }
  }

  #write(path: string, { bytes, mode }: Content): void {
    for (let folder = dirname(path); folder !== this.top; folder = dirname(folder))
      if (ifExists(() => lstatSync(folder))?.isSymbolicLink())
        throw new WitnessError('invalid-input', `${relative(this.root, path)} is behind a symlink in the other tree`);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { recursive: true, force: true });
    if (mode === SYMLINK) symlinkSync(redirected(this, path, bytes.toString()), path);
    else writeFileSync(path, bytes, { mode: mode === EXECUTABLE ? 0o777 : 0o666 });
  }
}
