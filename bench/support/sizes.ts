/** With `--smoke` the measurements run at a size that shows only that they work. */
export function sized<Size>(full: Size, smoke: Size): Size {
  return process.argv.includes('--smoke') ? smoke : full;
}
