// Triangles by the graphics card, where there is one. The picture is that of raster.js: a first pass
// leaves light and depth, and a second adds creases, tiles and fog.

import { LOOK, tileSize } from "./raster.js";
import { channelsOf } from "./theme.js";

/** @import { Camera } from "./camera.js" */

const TRIANGLE = 3;

/** A segment is drawn once for each of these, in pixels, since WebGL has only thin lines. */
const LINE_OFFSETS = [
  [0, 0],
  [0.7, 0.7],
];

const PRELUDE = `#version 300 es
precision highp float;
${Object.entries(LOOK)
  .map(([name, value]) => `const float ${name} = float(${value});`)
  .join("\n")}
uniform vec3 eye, right, up, forward, east, north, sky;
uniform vec2 size;
uniform float focal, near;
`;

// Depth is stored as near / depth, so a larger one is closer.
const PLACE = `
in vec3 corner;
uniform vec3 nudge; // in pixels, and as a share of the depth
out vec3 offset;
void main() {
  offset = corner - eye;
  float depth = dot(offset, forward);
  vec2 pixel = vec2(dot(offset, right), dot(offset, up)) * focal + nudge.xy * depth;
  gl_Position = vec4(2.0 * pixel / size, 2.0 * near * (1.0 + nudge.z) - depth, depth);
}`;

const LIGHT = `
in vec3 offset;
uniform float isLine;
out vec4 result;
void main() {
  vec3 normal = normalize(cross(dFdx(offset), dFdy(offset)));
  vec3 upright = vec3(dot(normal, east), dot(normal, north), dot(normal, sky));
  float light = AMBIENT + (1.0 - AMBIENT) * dot(upright, vec3(SUN_EAST, SUN_NORTH, SUN_UP));
  result = isLine > 0.0 ? vec4(0, 0, 1, 1) : vec4(light, upright.z > LEVEL, 0, 1);
}`;

const COVER = `
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}`;

const SHADE = `
uniform highp sampler2D lights, depths;
uniform vec3 dark, bright, ink;
uniform float tile, clearUpTo;
out vec4 result;

vec4 at(highp sampler2D picture, ivec2 step) {
  return texelFetch(picture, clamp(ivec2(gl_FragCoord.xy) + step, ivec2(0), ivec2(size) - 1), 0);
}

bool isOnEdge(ivec2 step) {
  if (at(lights, step).b + at(lights, -step).b > 0.0) return false;
  float nearness = at(depths, ivec2(0)).r;
  float bend = at(depths, step).r + at(depths, -step).r - 2.0 * nearness;
  float change = at(lights, ivec2(0)).r - at(lights, -step).r;
  return abs(change) > CREASE || abs(bend) > nearness * DEPTH_STEP;
}

void main() {
  vec4 surface = at(lights, ivec2(0));
  if (surface.a == 0.0) discard;

  float depth = near / at(depths, ivec2(0)).r;
  float clarity = clearUpTo / (clearUpTo + depth);
  vec2 aside = (gl_FragCoord.xy - size / 2.0) / focal;
  vec3 point = eye + (forward + right * aside.x + up * aside.y) * depth;
  float parity = mod(floor(dot(point, east) / tile) + floor(dot(point, north) / tile), 2.0);

  float light = surface.r + surface.g * (parity - 0.5) * TILE_SHADE * pow(clarity, 8.0);
  if (isOnEdge(ivec2(1, 0)) || isOnEdge(ivec2(0, 1))) light -= CREASE_SHADE;
  vec3 shade = surface.b > 0.0 ? mix(bright, ink, 0.75) : mix(dark, bright, max(light, 0.0));
  result = vec4(min(shade, 1.0), 1) * clarity;
}`;

/**
 * Null if it does not compile.
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources of the vertex and the fragment shader
 */
function makeProgram(gl, ...sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, place) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, PRELUDE + sources[place]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.bindAttribLocation(program, 0, "corner");
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS) ? program : null;
}

class Card {
  /** Of the meshes of the last picture.
   * @type {Map<Mesh, WebGLBuffer>} */
  #buffers = new Map();
  /** @type {WebGLTexture[]} */
  #textures = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   */
  constructor(canvas, gl) {
    this.canvas = canvas;
    this.gl = gl;
    this.lighting = makeProgram(gl, PLACE, LIGHT);
    this.shading = makeProgram(gl, COVER, SHADE);
    this.target = gl.createFramebuffer();
  }

  get works() {
    return Boolean(this.lighting && this.shading) && !this.gl.isContextLost();
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #resize(width, height) {
    const { gl, canvas } = this;
    if (this.#textures.length && canvas.width === width && canvas.height === height) return;

    Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    for (const texture of this.#textures) gl.deleteTexture(texture);
    const parts = [
      [gl.RGBA8, gl.COLOR_ATTACHMENT0],
      [gl.DEPTH_COMPONENT32F, gl.DEPTH_ATTACHMENT],
    ];
    this.#textures = parts.map(([format, attachment], unit) => {
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
      return texture;
    });
  }

  /** @param {Mesh[]} meshes */
  #upload(meshes) {
    const { gl } = this;
    for (const [mesh, buffer] of this.#buffers) {
      if (meshes.includes(mesh)) continue;
      gl.deleteBuffer(buffer);
      this.#buffers.delete(mesh);
    }
    for (const mesh of meshes.filter((wanted) => !this.#buffers.has(wanted))) {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(mesh.numbers), gl.STATIC_DRAW);
      this.#buffers.set(mesh, buffer);
    }
  }

  /**
   * @param {WebGLProgram | null} program
   * @param {Record<string, number | number[]>} uniforms
   */
  #use(program, uniforms) {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = program && gl.getUniformLocation(program, name);
      if (typeof value === "number") gl.uniform1f(place, value);
      else if (value.length === 2) gl.uniform2fv(place, value);
      else gl.uniform3fv(place, value);
    }
  }

  /** @param {Record<string, number | number[]>} view */
  #light(view) {
    const { gl } = this;
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.GEQUAL);
    gl.clearDepth(0);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enableVertexAttribArray(0);
    this.#use(this.lighting, view);

    for (const [mesh, buffer] of this.#buffers) {
      const isLine = mesh.corners < TRIANGLE;
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
      for (const offset of isLine ? LINE_OFFSETS : [[0, 0]]) {
        const nudge = [...offset, isLine ? LOOK.DEPTH_STEP : 0];
        this.#use(this.lighting, { isLine: Number(isLine), nudge });
        gl.drawArrays(isLine ? gl.LINES : gl.TRIANGLES, 0, mesh.kinds.length * mesh.corners);
      }
    }
    gl.disableVertexAttribArray(0);
  }

  /**
   * The picture, at `scale` of its pixels to one of the screen's. Segments are plain ink.
   * @param {Camera} camera
   * @param {Mesh[]} meshes
   * @param {number} scale
   */
  render(camera, meshes, scale) {
    const { gl, shading } = this;
    const { eye, right, up, forward, near, span } = camera;
    const size = [camera.width, camera.height].map((side) => Math.ceil(side * scale));
    const [east, north, sky] = camera.axes.map((own) => [0, 1, 2].map((axis) => +(axis === own)));
    const focal = camera.focal * scale;
    const view = { eye, right, up, forward, east, north, sky, size, focal, near };

    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    this.#resize(size[0], size[1]);
    this.#upload(meshes);
    this.#light(view);

    const [dark, bright, ink] = ["shade", "sunlit", "ink"].map((name) =>
      channelsOf(name).map((part) => part / 255),
    );
    const clearUpTo = span * LOOK.SPANS_TO_HALF_FOG;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.#use(shading, { ...view, dark, bright, ink, tile: tileSize(camera), clearUpTo });
    gl.uniform1i(shading && gl.getUniformLocation(shading, "depths"), 1);
    gl.drawArrays(gl.TRIANGLES, 0, TRIANGLE);
    return this.canvas;
  }
}

/**
 * By its name, since Chromium does not count SwiftShader as a "major performance caveat".
 * @param {WebGL2RenderingContext} gl
 */
function isImitated(gl) {
  const masked = gl.getParameter(gl.RENDERER) === "WebKit WebGL";
  const unmasking = masked ? gl.getExtension("WEBGL_debug_renderer_info") : null;
  const name = gl.getParameter(unmasking?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return /swiftshader|llvmpipe|softpipe|basic render/i.test(name);
}

/** @type {Card | null | undefined} */
let card;

/**
 * Null where WebGL is missing, lost, or only imitated in software, which is slower than raster.js.
 * `?renderer=webgl` or `?renderer=software` in the address overrules that.
 */
export function graphicsCard() {
  if (card === undefined) {
    const wanted = new URLSearchParams(location.search).get("renderer");
    const canvas = document.createElement("canvas");
    const gl =
      wanted === "software"
        ? null
        : canvas.getContext("webgl2", { antialias: false, depth: false });
    const isOfUse = gl !== null && (wanted === "webgl" || !isImitated(gl));
    card = isOfUse ? new Card(canvas, gl) : null;
  }
  return card?.works ? card : null;
}
