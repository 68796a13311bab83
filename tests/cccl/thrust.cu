/* Each of Thrust's algorithms on the device, against the same call in its serial host code. */
#include "compare.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

using namespace thrust;

struct Seven {
    __host__ __device__ int operator()() const
    {
        return 7;
    }
};

struct Negate {
    __host__ __device__ void operator()(int &x) const
    {
        x = -x;
    }
};

/* `a` and `b` are random, `s` and `t` sorted, `p` a permutation; `x` and `y` take results. */
template <class Vector> struct Data {
    Vector a, b, s, t, p, x, y;
};

static Data<Host> make_inputs()
{
    Data<Host> data = {random_below(1000, 1),  random_below(4, 2), random_below(50000, 3),
                       random_below(50000, 4), Host(COUNT),        Host(2 * COUNT),
                       Host(2 * COUNT)};
    sort(data.s.begin(), data.s.end());
    sort(data.t.begin(), data.t.end());
    sequence(data.p.begin(), data.p.end());
    shuffle(data.p.begin(), data.p.end(), default_random_engine(5));
    return data;
}

template <class Work> static void compare(const char *name, Work work)
{
    static const Data<Host> inputs = make_inputs();
    Data<Host> h = inputs;
    Data<Device> d = {h.a, h.b, h.s, h.t, h.p, h.x, h.y};
    bool same = work(h) == work(d);
    record(name,
           same && h.a == Host(d.a) && h.b == Host(d.b) && h.x == Host(d.x) && h.y == Host(d.y));
}

#define ALL(v) d.v.begin(), d.v.end()
#define AT(v) d.v.begin()
#define VALUE(...) compare(#__VA_ARGS__, [](auto &d) { return thrust::__VA_ARGS__; })
#define EFFECT(...) compare(#__VA_ARGS__, [](auto &d) { return thrust::__VA_ARGS__, 0; })

static void transformations()
{
    EFFECT(adjacent_difference(ALL(a), AT(x)));
    EFFECT(fill(ALL(x), 3));
    EFFECT(for_each(ALL(a), Negate()));
    EFFECT(gather(ALL(p), AT(a), AT(x)));
    EFFECT(gather_if(ALL(p), AT(b), AT(a), AT(x)));
    EFFECT(generate(ALL(x), Seven()));
    EFFECT(replace_if(ALL(a), IsOdd(), 0));
    EFFECT(replace_copy(ALL(b), AT(x), 2, 9));
    EFFECT(reverse(ALL(a)));
    EFFECT(scatter(ALL(a), AT(p), AT(x)));
    EFFECT(sequence(ALL(x), 5, 3));
    EFFECT(shuffle(ALL(a), default_random_engine(1)));
    EFFECT(swap_ranges(ALL(a), AT(b)));
    EFFECT(tabulate(ALL(x), Triple()));
    EFFECT(transform(ALL(a), AT(b), AT(x), minus<int>()));
    EFFECT(transform_if(ALL(a), AT(x), Triple(), IsOdd()));
}

static void reductions()
{
    VALUE(all_of(ALL(a), IsOdd()));
    VALUE(count(ALL(b), 2));
    VALUE(equal(ALL(a), AT(a)));
    VALUE(find(ALL(p), 77) - AT(p));
    VALUE(inner_product(ALL(a), AT(b), 0L));
    VALUE(is_partitioned(ALL(a), IsOdd()));
    VALUE(is_sorted_until(ALL(a)) - AT(a));
    VALUE(min_element(ALL(a)) - AT(a));
    VALUE(minmax_element(ALL(p)).second - AT(p));
    VALUE(mismatch(ALL(s), AT(t)).first - AT(s));
    VALUE(reduce(ALL(a), 0.0));
    VALUE(reduce_by_key(ALL(s), AT(a), AT(x), AT(y)).first - AT(x));
    VALUE(transform_reduce(ALL(a), Triple(), 0, maximum<int>()));
    EFFECT(exclusive_scan(ALL(a), AT(x), 5L));
    EFFECT(exclusive_scan_by_key(ALL(s), AT(a), AT(x)));
    EFFECT(inclusive_scan(ALL(a), AT(x)));
    EFFECT(inclusive_scan_by_key(ALL(b), AT(a), AT(x)));
    EFFECT(transform_inclusive_scan(ALL(a), AT(x), Triple(), plus<int>()));
}

static void reorderings()
{
    VALUE(copy_if(ALL(a), AT(b), AT(x), IsOdd()) - AT(x));
    VALUE(partition_copy(ALL(a), AT(x), AT(y), IsOdd()).first - AT(x));
    VALUE(stable_partition(ALL(a), IsOdd()) - AT(a));
    VALUE(unique_by_key_copy(ALL(s), AT(a), AT(x), AT(y)).first - AT(x));
    VALUE(unique_copy(ALL(b), AT(x)) - AT(x));
    VALUE(unique_count(ALL(s)));
    VALUE(remove_copy_if(ALL(a), AT(x), IsOdd()) - AT(x));
    EFFECT(sort(ALL(a), greater<int>()));
    EFFECT(stable_sort(ALL(a), ByTens()));
    EFFECT(stable_sort_by_key(ALL(a), AT(b)));
    EFFECT(stable_sort_by_key(ALL(a), AT(b), ByTens()));
}

static void sorted_ranges()
{
    EFFECT(binary_search(ALL(s), ALL(t), AT(x)));
    EFFECT(lower_bound(ALL(s), ALL(p), AT(x)));
    EFFECT(upper_bound(ALL(s), ALL(p), AT(x)));
    EFFECT(merge(ALL(s), ALL(t), AT(x)));
    EFFECT(merge_by_key(ALL(s), ALL(t), AT(a), AT(b), AT(x), AT(y)));
    VALUE(set_difference(ALL(s), ALL(t), AT(x)) - AT(x));
    VALUE(set_intersection(ALL(s), ALL(t), AT(x)) - AT(x));
    VALUE(set_symmetric_difference(ALL(s), ALL(t), AT(x)) - AT(x));
    VALUE(set_union_by_key(ALL(s), ALL(t), AT(a), AT(b), AT(x), AT(y)).first - AT(x));
}

int main()
{
    transformations();
    reductions();
    reorderings();
    sorted_ranges();
    return verdict();
}
