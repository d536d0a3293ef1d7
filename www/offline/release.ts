/** One build of the site, as its service worker knows it. Paths are relative to the site's folder. */
export interface Release {
  /** Each page has this in a meta tag. */
  id: string;
  pages: string[];
  /** Each has a hash of its contents in its name. */
  assets: string[];
  policy: string;
}
