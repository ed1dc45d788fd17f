// Messages and records are worded for the user's own terminal. The page is made to be passed on.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { Html, html } from '../base/html.js';
import { literally } from '../base/text.js';

/** These work on escaped markup, in which `&` starts a quote or a bracket, and `</` ends an element. */
const ABSOLUTE = /(?<![\p{L}\p{N}_.<\\/~…*}\]-])(?:file:\/\/\/|\/|[A-Za-z]:[\\/]|\\\\)(?:[^\s<>&\\/]+[\\/])+/gu;
/** Routes start with `/workspaces/` or `/home/` too. A method before one, or a placeholder in it, tells it from a path. */
const METHOD = /\b(?:GET|POST|PUT|PATCH|DELETE) $/;
const PLACEHOLDER = /^\/.*\/(?::\w+|\{\w+\})\//;
const KEY = /(?<![0-9a-f])([0-9a-f]{16})[0-9a-f]{48}(?![0-9a-f])/gi;

/** Where systems and CI services keep files. Evidence may come from a machine that is not this one. */
const SYSTEM_FOLDER = /^\/(?:(?:Users|Volumes|mnt)\/[^/]+|root|tmp|var|usr|opt|srv|etc|nix|__w)\//;
/** These are routes too, unless they go on as a path does: with an account of CI, a dot, or two more folders. */
const AMBIGUOUS = /^\/(?:home|builds|workspaces|private)\/[^/]+\//;
const LIKE_A_PATH = /^\/\w+\/(?:ci|runner|ubuntu|circleci|jenkins|node|vscode|tmp|var)\/|\.\w|(?:\/[^/]+){4}/;

/** Paths become relative to `root` or lose their folders, and keys are cut to their first digits. */
export function redacted(prose: Html | string, root: string): Html {
  let { text } = html`${prose}`;
  // Known folders go first, since they may hold spaces, at which the general pattern stops.
  for (const [folder, name] of [
    [root + sep, ''],
    [root, basename(root)],
    [dirname(root), '..'],
    [homedir(), '~'],
  ] as const) {
    // A folder such as `/app` gives nothing away, and routes start like that too.
    if (resolve(folder) === resolve(folder, '..') || /^\/[\w-]+\/?$/.test(folder)) continue;
    const literal = literally(html`${folder}`.text);
    const end = folder.endsWith(sep) ? '' : '(?![\\w-])';
    text = text.replace(new RegExp(`(?<![\\w.<])${literal}${end}`, 'g'), () => html`${name}`.text);
  }
  const shortened = text.replace(ABSOLUTE, (folder: string, at: number) => {
    const isRoute = METHOD.test(text.slice(Math.max(0, at - 8), at)) || PLACEHOLDER.test(folder);
    const name = /^[^\s<>&]*/.exec(text.slice(at + folder.length, at + folder.length + 256))?.[0] ?? '';
    return !isRoute && isOnDisk(folder, name, basename(root)) ? '…/' : folder;
  });
  return new Html(shortened.replace(KEY, '$1…'));
}

/** A route such as `/shop/v2/basket` looks like a path, but starts in no folder of a machine's. */
function isOnDisk(folder: string, name: string, project: string): boolean {
  if (!folder.startsWith('/') || SYSTEM_FOLDER.test(folder)) return true;
  if (AMBIGUOUS.test(folder) && (LIKE_A_PATH.test(folder + name) || name.startsWith(project))) return true;
  const start = /^\/[^/]+\/[^/]+\//.exec(folder)?.[0];
  return start !== undefined && existsSync(start);
}
