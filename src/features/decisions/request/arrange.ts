import type { Exhibit, RequestCard } from '../../../model/decision.ts';
import type { Fact } from '../../../model/item.ts';
import { describeRule } from '../../../sessions/ruleNames.ts';
import { hasHiddenCharacters } from '../../../ui/hiddenCharacters.ts';

const MAX_REMARK_LENGTH = 300;

/**
 * Sorts a request's parts into those that get a panel and those that get a line. The first exhibit
 * is the thing asked for, and stands out best if the remarks that come with it are only lines.
 */
export function arrange(request: RequestCard): { exhibits: Exhibit[]; facts: Fact[] } {
  const exhibits: Exhibit[] = [];
  const remarks: Fact[] = [];

  for (const exhibit of request.exhibits) {
    const remark = exhibits.length > 0 ? asRemark(exhibit) : null;

    if (remark) remarks.push(remark);
    else exhibits.push(exhibit);
  }

  const criteria = request.criteria.map((criterion) => `• ${criterion}`).join('\n');
  const acceptance = criteria ? [{ label: 'Acceptance', value: criteria }] : [];

  const where = request.facts.filter(saysWhere);
  const doubtful = request.facts.filter((fact) => fact.warning && !saysWhere(fact));
  const others = request.facts.filter((fact) => !fact.warning && !saysWhere(fact)).map(inWords);

  return { exhibits, facts: [...where, ...doubtful, ...remarks, ...others, ...acceptance] };
}

/** Records and exports keep the bare id of a daemon's rule. */
function inWords(fact: Fact): Fact {
  const isRuleId = fact.label === 'Rule' && fact.mono;
  return isRuleId ? { ...fact, value: describeRule(fact.value), mono: false } : fact;
}

export function saysWhere({ label }: Fact): boolean {
  return label === 'Target' || label === 'Environment';
}

/** Null for anything that needs a panel's room or its warnings. */
function asRemark(exhibit: Exhibit): Fact | null {
  if (exhibit.kind !== 'text' || exhibit.clipped) return null;

  const { label, text } = exhibit;
  const plain = text.length <= MAX_REMARK_LENGTH && !text.includes('\n');

  return plain && !hasHiddenCharacters(text) ? { label, value: text } : null;
}
