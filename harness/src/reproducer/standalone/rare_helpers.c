// Calls the functions of runtime.s that llc seldom asks for. Gives the line of the first that fails.

typedef long long s64;
typedef unsigned long long u64;
int __divmodsi4(int, int, int *), __mulosi4(int, int, int *);
unsigned __udivmodsi4(unsigned, unsigned, unsigned *);
s64 __divmoddi4(s64, s64, s64 *), __mulodi4(s64, s64, int *);
u64 __udivmoddi4(u64, u64, u64 *);
int __clzsi2(int), __ctzsi2(int), __popcountsi2(int);
int __clzdi2(s64), __ctzdi2(s64), __popcountdi2(s64);
double fmin(double, double), fmax(double, double), __subdf3(double, double);
float fminf(float, float), fmaxf(float, float);
void *memmove(void *, const void *, unsigned), *memset(void *, int, unsigned);
void __aeabi_memset(void *, unsigned, int), __aeabi_memclr(void *, unsigned);
int memcmp(const void *, const void *, unsigned);
unsigned strlen(const char *);

#define CHECK(condition) if (!(condition)) return __LINE__

int f(void) {
    int i;
    unsigned u;
    s64 l;
    u64 ul;
    char text[] = "abcdefg";
    CHECK(__divmodsi4(-7, 2, &i) == -3 && i == -1);
    CHECK(__udivmodsi4(-7, 2, &u) == 0x7ffffffc && u == 1);
    CHECK(__divmoddi4(-7, 2, &l) == -3 && l == -1);
    CHECK(__udivmoddi4(-1, -2, &ul) == 1 && ul == 1);
    CHECK(__mulosi4(-65536, 32768, &i) == -2147483647 - 1 && i == 0);
    CHECK(__mulosi4(65536, 32768, &i) && i == 1);
    CHECK(__mulodi4(-3, -5, &i) == 15 && i == 0);
    CHECK(__mulodi4(-(1LL << 32), 1LL << 31, &i) < 0 && i == 0);
    CHECK(__mulodi4(1LL << 32, 1LL << 31, &i) < 0 && i == 1);
    CHECK(__mulodi4(1LL << 48, 1LL << 48, &i) == 0 && i == 1);
    CHECK(__clzsi2(12) == 28 && __ctzsi2(12) == 2 && __popcountsi2(-2) == 31);
    CHECK(__clzdi2(12) == 60 && __clzdi2(1LL << 40) == 23 && __popcountdi2(-2) == 63);
    CHECK(__ctzdi2(12) == 2 && __ctzdi2(1LL << 40) == 40);
    CHECK(fmin(1, 2) == 1 && fmin(2, 1) == 1 && fmaxf(1, 2) == 2 && fmaxf(2, 1) == 2);
    CHECK(fminf(__builtin_nanf(""), 2) == 2 && fmax(2, __builtin_nan("")) == 2);
    CHECK(1 / fmin(0.0, -0.0) < 0 && 1 / fmax(-0.0, 0.0) > 0 && __subdf3(5, 3) == 2);
    CHECK(memcmp(text, "abd", 3) < 0 && memcmp(text, "abb", 3) > 0 && strlen(text) == 7);
    CHECK(memmove(text + 1, text, 3) == text + 1 && !memcmp(text, "aabcefg", 8));
    CHECK(memmove(text, text + 1, 4) == text && !memcmp(text, "abceefg", 8));
    CHECK(memset(text, 'x', 3) == text);
    __aeabi_memset(text, 2, 'y');
    __aeabi_memclr(text + 5, 1);
    CHECK(!memcmp(text, "yyxee\0g", 8));
    return 0;
}
