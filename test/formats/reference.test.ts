import { expect, test } from 'vitest';
import { ConfigSchema } from '../../src/config/config.js';
import { TOP } from '../../witness/commands/index.js';
import { commandReference, configReference } from '../support/reference.js';

test('the reference of the commands is as their definitions have it', async () => {
  await expect(commandReference(TOP)).toMatchFileSnapshot('../../docs/commands.md');
});

test('the reference of the config is as its schema has it, and leaves out no key', async () => {
  const page = configReference(ConfigSchema);
  await expect(page).toMatchFileSnapshot('../../docs/config.md');
  expect(Object.keys(ConfigSchema.entries).filter((key) => !page.includes(`\n- \`${key}\``))).toEqual(['$schema']);
});
