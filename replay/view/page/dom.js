// Making elements. Texts only ever become text nodes, so markup in a game's names stays text.

/**
 * An attribute that is false, null or undefined is left out, and so is such a child.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) {
      made.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const child of children) {
    if (child) made.append(child);
  }
  return made;
}

/**
 * @param {Child} content
 * @param {string} title
 * @param {() => void} action
 */
export function button(content, title, action) {
  const made = element("button", { type: "button", title }, content);
  made.addEventListener("click", action);
  return made;
}

/** A button with a picture, which is a path in a square of 16.
 * @param {string} path
 * @param {string} title
 * @param {() => void} action
 */
export function iconButton(path, title, action) {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "0 0 16 16");
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);

  const made = button(icon, title, action);
  made.className = "icon";
  made.setAttribute("aria-label", title);
  return made;
}

/**
 * @param {Element} old
 * @param {Element} wanted
 */
function patchAttributes(old, wanted) {
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/**
 * Makes the children like those wanted, but keeps the elements that are there. So the focus, a
 * selection and a click that has begun all outlast a frame.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patchChildren(parent, wanted) {
  wanted.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (old instanceof Element && node instanceof Element) {
      patchAttributes(old, node);
      patchChildren(old, [...node.childNodes]);
    } else if (old.nodeValue !== node.nodeValue) {
      old.nodeValue = node.nodeValue;
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * Clears a canvas, with one pixel for each of the screen's, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) =>
    Math.max(1, Math.round(side * devicePixelRatio)),
  );
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }

  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

/**
 * Where an event is, in CSS pixels from an element's corner.
 * @param {MouseEvent} event
 * @param {Element} within
 */
export function pointerAt(event, within) {
  const { left, top } = within.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * The factor by which a turn of the wheel widens a view.
 * @param {WheelEvent} event
 */
export function wheelFactor(event) {
  const PIXELS_TO_DOUBLE = 400;
  const PIXELS_IN_LINE = 30;
  return 2 ** ((event.deltaY * (event.deltaMode ? PIXELS_IN_LINE : 1)) / PIXELS_TO_DOUBLE);
}
