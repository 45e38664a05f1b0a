import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJsonItems } from './json-items.ts';

async function readInChunks(text, chunkSize, maxBytes = Infinity) {
  const bytes = Buffer.from(text);
  const body = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const batches = [];
  const envelope = await readJsonItems({ headers: {}, body }, maxBytes, (json) => batches.push(JSON.parse(json)));
  return { envelope: JSON.parse(envelope), batches };
}

test('splits any document at any chunk size as JSON.parse reads it', async () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
    fc.string({ unit: fc.constantFrom('"', '\\', ',', '[', ']', '{', '}', '"items":[') }),
  );
  const document = fc.record({ before: value, items: fc.array(value), after: value });
  const property = fc.asyncProperty(
    document,
    fc.integer({ min: 1, max: 60 }),
    fc.nat(2),
    async (input, chunkSize, indent) => {
      const text = JSON.stringify(input, null, indent);
      const expected = JSON.parse(text);
      const { envelope, batches } = await readInChunks(text, chunkSize);
      expect(batches.flat()).toEqual(expected.items);
      expect(envelope).toEqual({ ...expected, items: [] });
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 500 });
});

test('passes on items before the response is complete', async () => {
  expect((await readInChunks('{"items":[1,2,3]}', 1)).batches).toEqual([[1], [2], [3]]);
});

test('a truncated response is never valid JSON', async () => {
  const text = '{"metadata":{},"items":[{"a":1},{"a":2}]}';
  for (let length = 0; length < text.length; length++) {
    await expect(readInChunks(text.slice(0, length), 4)).rejects.toThrow(SyntaxError);
  }
});

test('rejects a response past the limit', async () => {
  await expect(readInChunks('{"items":[1,2,3]}', 4, 10)).rejects.toMatchObject({ kind: 'too-large' });
});

test('reads a string with a million escapes in one chunk', async () => {
  const items = ['"\\],'.repeat(500_000), 'last'];
  const { batches } = await readInChunks(JSON.stringify({ items }), 2 ** 23);
  expect(batches.flat()).toEqual(items);
});
