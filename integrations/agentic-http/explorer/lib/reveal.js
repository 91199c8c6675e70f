// Characters that draw nothing, pass for a space, or move their neighbours.

const UNSEEN = String.raw`[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc]--[ \n\t]]`;
const ANY = new RegExp(UNSEEN, "v");
const EACH = new RegExp(UNSEEN, "gv");
// A standard emoji may hold a joiner or a selector, which is then no secret.
const OUTSIDE_EMOJI = new RegExp(String.raw`\p{RGI_Emoji}|(${UNSEEN})`, "gv");

/** @param {string} text */
export const hides = (text) => ANY.test(text);

/** @param {string} character */
const escaped = (character) =>
  character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** JSON text that means the same, and hides nothing. @param {string} json */
export const escapeUnseen = (json) => json.replace(EACH, escaped);

/** Text for the page, with a marked escape in place of each such character. @param {string} text */
export function reveal(text) {
  if (!hides(text)) return [text];
  const pieces = [];
  let from = 0;
  for (const { 1: character, index } of text.matchAll(OUTSIDE_EMOJI)) {
    if (!character) continue;
    const mark = document.createElement("mark");
    mark.className = "unseen";
    mark.title = "An invisible character";
    mark.textContent = escaped(character);
    pieces.push(text.slice(from, index), mark);
    from = index + character.length;
  }
  return [...pieces, text.slice(from)];
}
