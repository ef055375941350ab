/** @file Finding and making elements. Text only ever becomes a text node. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
    return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} content
 */
export function element(tag, className, ...content) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...content);
    return made;
}

/**
 * @param {number} width
 * @param {number} height
 */
export function offscreenContext(width, height) {
    const context = new OffscreenCanvas(width, height).getContext("2d");
    if (!context) throw new Error("the browser cannot draw on a canvas");
    return context;
}
