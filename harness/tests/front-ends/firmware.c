// What drivers and libraries are made of. Each function must be compared, and all its blocks run.

#include <stdarg.h>
#include <stdatomic.h>

struct node { struct node *next; int key; const char *name; };
struct three { float x, y, z; };
struct odd { short a; char b[7]; };
struct large { int words[20]; };
struct device { int (*send)(void *, int); void *context; unsigned sent; };

struct three scale(struct three v, float by);
struct large produce(int seed, struct odd split, struct large whole);
int print(const char *format, ...);
void fill(int *words, unsigned count);

_Thread_local int last_error = 5;
unsigned calls;

const char *find(const struct node *list, int key) {
    for (; list; list = list->next)
        if (list->key == key && list->name[0] == 'x') return list->name;
    return 0;
}

int transmit(struct device *device, const char *text) {
    for (; *text; text++, device->sent++)
        if (device->send(device->context, *text) < 0) return last_error = *text;
    return 0;
}

float homogeneous(double first, struct three a, struct three b) {
    return scale(a, b.z).y + (float)first;
}

int split(int a, int b, struct odd odd, struct large large) {
    large.words[3] = a;
    return produce(b, odd, large).words[19] + odd.b[6];
}

long long sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long long total = count & 1 ? va_arg(list, long long) : va_arg(list, int);
    va_end(list);
    return total + print("%d %f", count, 1.5);
}

static int increment(int x) { return x + 1; }
static int negate(int x) { return -x; }
int dispatch(unsigned which, int x) {
    static int (*const table[])(int) = {increment, negate};
    return table[which & 1](x);
}

unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int on_the_stack(unsigned char count) {
    int words[count + 1];
    fill(words, count);
    return words[0];
}

int take(atomic_int *lock, _Atomic unsigned char *flags) {
    int free = 0;
    return atomic_compare_exchange_strong(lock, &free, 1) + atomic_fetch_or(flags, 4);
}

unsigned critical(unsigned x) {
    unsigned mask;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask) : : "memory");
    calls += x;
    __asm__ volatile("dsb" : : : "memory");
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
    return calls;
}

int saturating(int x, int y) {
    __asm__("rbit %0, %0" : "+r"(x));
    return __builtin_arm_qadd(x, y);
}

float contracted(float a, float b, _Float16 c) { return a * b + c; }
