import { createTooLargeError, MAX_RESPONSE_BYTES, type TransportResponse } from './transport.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
/** The nesting depth inside `{"items":[`. */
const ITEM_DEPTH = 2;
const ITEMS_KEY_PATTERN = /[{,]\s*"items"\s*:\s*\[$/;
const MAX_ITEMS_KEY_LENGTH = 100;
/** Twice as fast as a loop over characters. The repetition is bounded, because each one uses backtracking stack. */
const STRING_CONTENT_PATTERN = /[^"\\]*(?:\\.[^"\\]*){0,10000}/sy;

/** Returns the index of the closing quote. Otherwise returns the length of `text`, plus 1 if it ends in an escape. */
function findStringEnd(text: string, startIndex: number): number {
  for (let index = startIndex; ;) {
    STRING_CONTENT_PATTERN.lastIndex = index;
    STRING_CONTENT_PATTERN.test(text);
    index = STRING_CONTENT_PATTERN.lastIndex;
    if (text.charCodeAt(index) !== BACKSLASH) return index;
    if (index === text.length - 1) return text.length + 1;
  }
}

/** Separates the elements of the top-level array `items` from the rest of a JSON text. Does not validate the text. */
class ItemSplitter {
  /** The text with an empty `items`. Not valid JSON if the text was truncated. */
  envelope = '';
  partialItem = '';
  #depth = 0;
  #isInString = false;
  #isInItems = false;
  /** 1 if the previous chunk ended with the backslash of an escape sequence. */
  #skipCount = 0;

  /** Returns the elements that `chunk` completes, separated by commas. */
  write(chunk: string): string {
    let [depth, isInString, index] = [this.#depth, this.#isInString, this.#skipCount];
    let [start, lastCommaIndex, items] = [0, -1, ''];
    for (; index < chunk.length; index++) {
      if (isInString) {
        index = findStringEnd(chunk, index);
        if (index >= chunk.length) break;
      }
      const code = chunk.charCodeAt(index);
      if (code === QUOTE) isInString = !isInString;
      else if (code === COMMA && depth === ITEM_DEPTH && this.#isInItems) lastCommaIndex = index;
      else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
        if (++depth !== ITEM_DEPTH || code !== OPEN_BRACKET) continue;
        this.envelope += chunk.slice(start, index + 1);
        this.#isInItems = ITEMS_KEY_PATTERN.test(this.envelope.slice(-MAX_ITEMS_KEY_LENGTH));
        start = index + 1;
      } else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && depth-- === ITEM_DEPTH && this.#isInItems) {
        items += this.partialItem + chunk.slice(start, index);
        [this.partialItem, this.#isInItems, start, lastCommaIndex] = ['', false, index, -1];
      }
    }
    [this.#depth, this.#isInString, this.#skipCount] = [depth, isInString, index - chunk.length];
    if (lastCommaIndex >= 0) {
      items += this.partialItem + chunk.slice(start, lastCommaIndex);
      [this.partialItem, start] = ['', lastCommaIndex + 1];
    }
    if (this.#isInItems) this.partialItem += chunk.slice(start);
    else this.envelope += chunk.slice(start);
    return items;
  }
}

/**
 * Calls `onItems` with the JSON text of each batch of elements of `items` as it arrives, so that a large response is
 * neither held in memory nor parsed in one task. Resolves to the response without those elements.
 */
export async function readJsonItems(
  { headers, body }: TransportResponse,
  maxBytes: number,
  onItems: (json: string) => void,
): Promise<string> {
  if (Number(headers['content-length']) > maxBytes) throw createTooLargeError(maxBytes);
  const decoder = new TextDecoder();
  const splitter = new ItemSplitter();
  let byteCount = 0;
  for await (const chunk of body) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw createTooLargeError(maxBytes);
    const items = splitter.write(decoder.decode(chunk, { stream: true }));
    if (items) onItems(`[${items}]`);
    if (splitter.envelope.length + splitter.partialItem.length > MAX_RESPONSE_BYTES) throw createTooLargeError();
  }
  return splitter.envelope;
}
