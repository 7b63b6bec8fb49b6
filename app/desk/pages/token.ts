// The token is kept in localStorage, which belongs to one port. A cookie would go to every port of this host.
const KEY = "token";

/** Moves the token out of the address, since it has no business in a bookmark. The server has refused a wrong one. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (token) localStorage.setItem(KEY, token);
  history.replaceState(null, "", `/${location.hash}`);
}

/** Read for each request, because after a restart another tab may have brought a new token. */
export const authorization = (): string => `Bearer ${localStorage.getItem(KEY) ?? ""}`;
