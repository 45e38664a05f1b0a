import { expect, test } from 'vitest';
import { createStateParser } from './resource-states.ts';

const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password: 'hunter2' } };

test.each([
  ['a Secret', JSON.stringify(SECRET)],
  ['a Secret whose kind has an escaped letter', JSON.stringify(SECRET).replace('Secret', String.raw`Secr\u0065t`)],
  ['a nested Secret', JSON.stringify({ kind: 'Template', objects: [SECRET] })],
  [
    'a Secret in YAML text',
    JSON.stringify({ kind: 'App', values: 'kind: Secret\nstringData:\n  password: hunter2\n' }),
  ],
])('masks %s in any state, and when it is parsed again', (_, json) => {
  const parseStates = createStateParser();
  for (const texts of [[json], [json], ['{}', json], [null, '{}', json, json]]) {
    const output = JSON.stringify(parseStates(...texts));
    expect(output).toContain('password');
    expect(output).not.toMatch(/hunter2|aHVudGVyMg/);
  }
});

test('distinguishes long manifests of the same length', () => {
  const parseStates = createStateParser();
  const manifests = ['a', 'b', 'a'].map((letter) => ({ data: letter.repeat(20_000) }));
  expect(manifests.flatMap((manifest) => parseStates(JSON.stringify(manifest)))).toEqual(manifests);
});
