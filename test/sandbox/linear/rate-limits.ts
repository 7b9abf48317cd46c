const HOUR = 3_600_000;

/** Hourly budgets for each user, which refill continuously. One that `limits` leaves out is endless. */
export function createMeter(clock, limits) {
  const buckets = new Map();

  function refilled(user, name, limit) {
    const key = `${user.id}/${name}`;
    const bucket = buckets.get(key) ?? { used: 0, at: clock.now() };
    bucket.used = Math.max(0, bucket.used - ((clock.now() - bucket.at) * limit) / HOUR);
    bucket.at = clock.now();
    buckets.set(key, bucket);
    return bucket;
  }

  return (user, points) => {
    const budgets = [
      { name: 'Requests', limit: limits.requests, cost: 1 },
      { name: 'Complexity', limit: limits.points, cost: points },
    ]
      .filter(({ limit }) => limit !== undefined)
      .map((budget) => ({ ...budget, bucket: refilled(user, budget.name, budget.limit) }));
    const allowed = budgets.every(({ bucket, cost, limit }) => bucket.used + cost <= limit);
    const headers = { 'X-Complexity': String(points) };
    for (const { name, limit, cost, bucket } of budgets) {
      if (allowed) bucket.used += cost;
      headers[`X-RateLimit-${name}-Limit`] = String(limit);
      headers[`X-RateLimit-${name}-Remaining`] = String(Math.floor(limit - bucket.used));
      headers[`X-RateLimit-${name}-Reset`] = String(Math.ceil(clock.now() + (bucket.used / limit) * HOUR));
    }
    return { allowed, headers };
  };
}
