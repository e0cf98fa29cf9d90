export {
  type Spend,
  type SpendBucket,
  type Total,
  totalOf,
} from '../../sources/swarmd/rest/spend.ts';
