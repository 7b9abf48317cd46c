export interface Endpoints {
  /** To which `/graphql` is added. */
  graphql: string;
  rest: string;
  /** Where people read the same repositories. */
  web: string;
}

/** Takes any address by which people know a GitHub: its site, its REST root or its GraphQL endpoint. */
export function endpointsOf(apiUrl: string): Endpoints {
  const { protocol, host, origin, pathname } = new URL(apiUrl);
  const path = pathname.replace(/\/+$/, '').replace(/\/graphql$/, '');
  const cloud = /^(?:api\.|www\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(host)?.[1];
  if (cloud) {
    const api = `${protocol}//api.${cloud}`;
    return { graphql: api, rest: api, web: `${protocol}//${cloud}` };
  }
  if (/^(\/api(\/v3)?)?$/.test(path)) return { graphql: `${origin}/api`, rest: `${origin}/api/v3`, web: origin };
  return { graphql: origin + path, rest: origin + path, web: origin };
}
