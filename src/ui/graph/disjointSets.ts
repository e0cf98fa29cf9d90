/** Which things have been joined, directly or through others. */
export class DisjointSets<Member> {
  readonly #above = new Map<Member, Member>();

  leaderOf(member: Member): Member {
    const passed: Member[] = [];
    let leader = member;

    for (let next = this.#above.get(leader); next !== undefined; next = this.#above.get(leader)) {
      passed.push(leader);
      leader = next;
    }

    for (const follower of passed) this.#above.set(follower, leader);
    return leader;
  }

  /** Puts `member`'s group under `other`'s leader. Returns false if they were already one. */
  join(member: Member, other: Member): boolean {
    const [follower, leader] = [this.leaderOf(member), this.leaderOf(other)];
    if (follower === leader) return false;

    this.#above.set(follower, leader);
    return true;
  }
}
