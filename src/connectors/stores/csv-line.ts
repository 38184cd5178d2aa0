function quoted(value: string | null): string {
  return value === null ? '' : `"${value.includes('"') ? value.replaceAll('"', '""') : value}"`;
}

/** A row in which null alone goes without quotes, so that it differs from empty text. */
export function csvLine(values: readonly (string | null)[]): string {
  return `${values.map(quoted).join(',')}\n`;
}
