/** How many boxes to order, so that the stock reaches its target. */
export function boxesToOrder({ inStock, target, perBox }) {
  return Math.floor((target - inStock) / perBox);
}
