/** @file Fitting names into frames, in time that follows the room and not the name. */

const ELLIPSIS = "…";
const FEWEST_CHARACTERS = 3;

/** An import path, and then the scopes, unless a closure's number or a file's suffix follows. */
const DISPENSABLE = [
    /^[\w.~/-]{1,200}\/(?=[\w$%-]{1,100}\.)/,
    /^(?:(?:[\w$%-]{1,100}|\(\*?\w{1,100}\))(?:\.|::)){1,20}(?!func\d|(?:go|js|php|py|rb|so)\b)(?=[a-z_])/i,
];

export class Labels {
    /** @type {Map<string, number>} */
    #widths = new Map();
    #context;

    /** @param {CanvasRenderingContext2D} context Its font must stay the same. */
    constructor(context) {
        this.#context = context;
    }

    /**
     * The name; or else without its import path, then without its scope; or else the start of that.
     * @param {string} name
     * @param {number} room
     */
    fit(name, room) {
        let label = name;
        for (const prefix of DISPENSABLE) {
            if (this.#lengthWithin(label, room) === label.length) return label;
            label = label.replace(prefix, "");
        }
        if (this.#lengthWithin(label, room) === label.length) return label;
        const length = this.#lengthWithin(label, room - this.#widthOf(ELLIPSIS));
        return length < FEWEST_CHARACTERS ? "" : label.slice(0, length) + ELLIPSIS;
    }

    /**
     * @param {string} text
     * @param {number} room
     */
    #lengthWithin(text, room) {
        let length = 0;
        let width = 0;
        for (const character of text) {
            width += this.#widthOf(character);
            if (width > room) break;
            length += character.length;
        }
        return length;
    }

    /** @param {string} character */
    #widthOf(character) {
        let width = this.#widths.get(character);
        if (width === undefined) {
            width = Math.max(this.#context.measureText(character).width, 1);
            this.#widths.set(character, width);
        }
        return width;
    }
}
