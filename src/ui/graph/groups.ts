/** Disjoint sets: which things have been joined, directly or through others. */
export class Groups<Member> {
  readonly #towardsLeader = new Map<Member, Member>();

  leaderOf(member: Member): Member {
    const passed: Member[] = [];
    let leader = member;

    for (let next = this.#next(leader); next !== undefined; next = this.#next(leader)) {
      passed.push(leader);
      leader = next;
    }

    for (const follower of passed) this.#towardsLeader.set(follower, leader);
    return leader;
  }

  /** Puts `member`'s group under `other`'s leader. Returns false if they were already one. */
  join(member: Member, other: Member): boolean {
    const [follower, leader] = [this.leaderOf(member), this.leaderOf(other)];
    if (follower === leader) return false;

    this.#towardsLeader.set(follower, leader);
    return true;
  }

  #next(member: Member): Member | undefined {
    return this.#towardsLeader.get(member);
  }
}
