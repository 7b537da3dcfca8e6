export interface PageRequest {
  limit: number;
  offset: number;
}

export interface PageInfo {
  total: number;
  offset: number;
  has_more: boolean;
}

export function pageOf<T>(items: T[], { limit, offset }: PageRequest): PageInfo & { items: T[] } {
  return {
    items: items.slice(offset, offset + limit),
    total: items.length,
    offset,
    has_more: offset + limit < items.length,
  };
}
