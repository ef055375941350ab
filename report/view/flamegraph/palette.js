/** @file The canvas's colours, from the style sheet's current scheme. */

/** Degrees: enough for all warm hues, and well short of the colour of a match. */
const HUE_RANGE = 46;
const SHADES = 7;
const BALANCE_STEPS = 8;

/** @param {string} text */
function hashOf(text) {
    let hash = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x1000193);
    return hash >>> 8;
}

/**
 * The package, class or namespace: "net/http" of "net/http.(*conn).serve".
 * @param {string} name
 */
function scopeOf(name) {
    const plain = name.split(/[(<[ ]|\.func\d/, 1)[0];
    const end = Math.max(plain.lastIndexOf("."), plain.lastIndexOf("::"));
    return end > 0 ? plain.slice(0, end) : plain;
}

/** @param {string} hex As #rrggbb. */
function channelsOf(hex) {
    return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/**
 * @param {number} hue
 * @param {number} saturation
 * @param {number} lightness
 */
function channelsOfHsl(hue, saturation, lightness) {
    const swing = saturation * Math.min(lightness, 1 - lightness);
    return [0, 120, 240].map((primary) => {
        const distance = Math.abs(((hue - primary + 540) % 360) - 180);
        return 255 * (lightness + swing * Math.min(Math.max((90 - distance) / 30, -1), 1));
    });
}

/** @param {number[]} channels Red, green and blue. */
function pixelOf(channels) {
    return new Uint32Array(Uint8ClampedArray.of(...channels, 255).buffer)[0];
}

/** A colour is a string of CSS, or a number that is an opaque pixel of an ImageData. */
export class Palette {
    #names;
    #byFrame;
    #byBalance;
    #firstHue;
    #saturation;
    #darkest;

    /**
     * @param {CSSStyleDeclaration} style
     * @param {string[]} names By frame.
     */
    constructor(style, names) {
        /** @param {string} name */
        const read = (name) => style.getPropertyValue(`--${name}`).trim();
        const neutral = channelsOf(read("neutral"));
        this.paper = read("paper");
        this.ink = read("ink");
        this.faint = read("faint");
        this.hatch = read("hatch");
        this.neutral = pixelOf(neutral);
        this.match = pixelOf(channelsOf(read("match")));
        this.repair = pixelOf(channelsOf(this.faint));
        this.#firstHue = Number(read("frame-hue"));
        this.#saturation = Number(read("frame-saturation"));
        this.#darkest = Number(read("frame-lightness")) - (SHADES - 1) / 2;
        this.#names = names;
        this.#byFrame = new Uint32Array(names.length);
        this.#byBalance = Array.from({ length: 2 * BALANCE_STEPS + 1 }, (_, i) => {
            const pure = channelsOf(read(i < BALANCE_STEPS ? "less" : "more"));
            const strength = Math.abs(i / BALANCE_STEPS - 1);
            return pixelOf(
                neutral.map((base, channel) => base + strength * (pure[channel] - base)),
            );
        });
    }

    /**
     * Functions of one scope share a hue.
     * @param {number} frame
     */
    ofFrame(frame) {
        if (this.#byFrame[frame] === 0) {
            const name = this.#names[frame];
            const hue = this.#firstHue + (hashOf(scopeOf(name)) % HUE_RANGE);
            const lightness = this.#darkest + (hashOf(name) % SHADES);
            this.#byFrame[frame] = pixelOf(
                channelsOfHsl(hue, this.#saturation / 100, lightness / 100),
            );
        }
        return this.#byFrame[frame];
    }

    /** @param {number} balance From -1 to 1. */
    ofBalance(balance) {
        const step = Math.min(Math.ceil(Math.abs(balance) * BALANCE_STEPS), BALANCE_STEPS);
        return this.#byBalance[BALANCE_STEPS + Math.sign(balance) * step];
    }
}
