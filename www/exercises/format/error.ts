/** Something wrong with a sheet, at a line counted from 1. */
export class SheetError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    // It may quote a line of any length.
    super(
      message
        .replace(/`[^`]*`/g, (quoted) => (quoted.length > 100 ? `${quoted.slice(0, 100)}...\`` : quoted))
        .replace(/^(.{1500}).+/s, "$1..."),
    );
    this.line = line;
  }
}
