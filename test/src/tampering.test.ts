import fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyAudit, historyList, regen, verify, WitnessError } from '../../src/index.js';
import { HISTORY, MANIFEST, Sandbox } from '../support/sandbox.js';

function signedTwice() {
  const repo = Sandbox.signed();
  repo.trust();
  repo.addFix('OLD-1').sign();
  repo.ok('retire', 'OLD-1', '--reason', 'Gone');
  repo.ok('amend', 'CART-1', '--marker', 'empty order', '--reason', 'Clearer');
  repo.sign();
  return repo;
}

/** Copies of a JSON value, each with one member changed, removed or added. */
function* corruptions(value, place = '') {
  if (typeof value === 'string') yield [place, value.replace(/^.?/, (first) => (first === 'a' ? 'b' : 'a'))];
  else if (typeof value === 'number') yield [place, value + 1];
  else if (typeof value === 'boolean') yield [place, !value];
  else if (Array.isArray(value)) {
    yield [`${place} longer`, [...value, 'a'.repeat(64)]];
    for (const [index, item] of value.entries()) {
      yield [`${place} without ${index}`, value.toSpliced(index, 1)];
      for (const [where, bad] of corruptions(item, `${place}.${index}`)) yield [where, value.with(index, bad)];
    }
  } else {
    yield [`${place} with more`, { ...value, more: 1 }];
    for (const [key, member] of Object.entries(value)) {
      yield [`${place} without ${key}`, { ...value, [key]: undefined }];
      for (const [where, bad] of corruptions(member, `${place}.${key}`)) yield [where, { ...value, [key]: bad }];
    }
  }
}

const orRefusal = (answer) =>
  answer.catch((error) => {
    expect(error).toBeInstanceOf(WitnessError);
    return { ok: false };
  });

test('audit names the line, whichever field of whichever entry is corrupted', async () => {
  const repo = signedTwice().write({ [MANIFEST]: null });
  const lines = repo.lines();
  expect((await historyAudit(repo.options)).ok).toBe(true);
  for (const [index, line] of lines.entries()) {
    for (const [where, bad] of corruptions(JSON.parse(line))) {
      repo.write({ [HISTORY]: lines.with(index, JSON.stringify(bad)) });
      const { problems } = await historyAudit(repo.options);
      expect(
        problems.map((problem) => problem.line),
        where,
      ).toContain(index + 1);
    }
  }
});

test('verify fails, whichever signed field of the manifest or of its entry is corrupted', async () => {
  const repo = signedTwice();
  const [stored, lines] = [repo.readJson(MANIFEST), repo.lines()];
  const { manifestHash, publicKey, signature } = stored.integrity;
  const fails = async (where) => expect((await orRefusal(verify(repo.options))).ok, where).toBe(false);
  for (const [where, manifest] of corruptions(stored.manifest)) {
    repo.write({ [MANIFEST]: { ...stored, manifest } });
    await fails(where);
  }
  for (const [key, value] of Object.entries({ manifestHash, publicKey, signature })) {
    const [[, bad]] = corruptions(value);
    repo.write({ [MANIFEST]: { ...stored, integrity: { ...stored.integrity, [key]: bad } } });
    await fails(key);
  }
  expect((await verify(repo.write({ [MANIFEST]: stored }).options)).ok).toBe(true);
  for (const [where, bad] of corruptions(JSON.parse(lines.at(-1)))) {
    repo.write({ [HISTORY]: lines.with(-1, JSON.stringify(bad)) });
    await fails(where);
  }
});

test('any damage to the bytes of either file gives an answer or a clear error', async () => {
  const repo = signedTwice();
  const sound = { [HISTORY]: repo.read(HISTORY), [MANIFEST]: repo.read(MANIFEST) };
  const junk = fc.constantFrom('', '\n', '"', '{', '[]', 'null', '\0', '\\ud800', '1e999', '<<<<<<< a\n');
  const damage = fc.tuple(fc.constantFrom(HISTORY, MANIFEST), fc.nat(), fc.nat(80), junk);
  const property = fc.asyncProperty(damage, async ([name, place, length, text]) => {
    const at = place % sound[name].length;
    repo.write({ ...sound, [name]: sound[name].slice(0, at) + text + sound[name].slice(at + length) });
    for (const command of [verify, historyAudit, historyList]) await orRefusal(command(repo.options));
    expect(await orRefusal(regen({ ...repo.options, dryRun: true }))).toHaveProperty('ok');
  });
  await fc.assert(property, { numRuns: 80 });
});
