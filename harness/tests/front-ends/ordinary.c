// Ordinary integer C, as a compiler's user writes it. `check` must compare clang's IR for it.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long s64;
typedef __SIZE_TYPE__ size_t;

extern void log_event(int code, u32 detail);
extern int read_sensor(int channel);
extern void fill(u8 *buffer, size_t size);
extern int printf(const char *format, ...);

// Numbers

u32 gcd(u32 a, u32 b) {
    while (b != 0) {
        u32 rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

u32 square_root(u32 n) {
    u32 root = 0;
    for (u32 bit = 1u << 30; bit != 0; bit >>= 2) {
        if (n >= root + bit) {
            n -= root + bit;
            root = (root >> 1) + bit;
        } else {
            root >>= 1;
        }
    }
    return root;
}

u32 power_mod(u32 base, u32 exponent, u32 modulus) {
    u64 result = 1;
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1) result = result * base % modulus;
        base = (u64)base * base % modulus;
    }
    return result;
}

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int compare(s64 a, s64 b) { return (a > b) - (a < b); }

short mix_samples(short a, short b) {
    int sum = a + b;
    return sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
}

int fixed_multiply(int a, int b) { return ((s64)a * b + 0x8000) >> 16; }

_Bool checked_area(int width, int height, int *area) {
    return !__builtin_mul_overflow(width, height, area);
}

static _Bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

int days_in_month(int year, int month) {
    switch (month) {
    case 2: return 28 + is_leap(year);
    case 4: case 6: case 9: case 11: return 30;
    case 1: case 3: case 5: case 7: case 8: case 10: case 12: return 31;
    default: return -1;
    }
}

// Bits

int count_bits(u64 word) {
    int count = 0;
    for (; word != 0; word &= word - 1) count++;
    return count;
}

u32 round_up_to_power(u32 n) { return n <= 1 ? 1 : 2u << (31 - __builtin_clz(n - 1)); }

u32 rotate_left(u32 word, unsigned by) { return word << (by & 31) | word >> (-by & 31); }

u32 read_big_endian(const u8 *bytes) {
    return (u32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

u16 pack_colour(u8 red, u8 green, u8 blue) { return (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3; }

struct control { u32 enabled : 1, mode : 3; int trim : 7; u32 divider : 12; };

int retrim(struct control *control, int change) {
    if (control->enabled) control->trim += change;
    control->mode = control->divider > 100;
    return control->trim;
}

// Bytes and text

u32 crc32(const u8 *data, size_t size) {
    u32 crc = ~0u;
    while (size--) {
        crc ^= *data++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

u64 hash_text(const char *text) {
    u64 hash = 5381;
    while (*text) hash = hash * 33 ^ (u8)*text++;
    return hash;
}

int parse_number(const char *text) {
    int sign = *text == '-' ? -1 : 1, number = 0;
    for (text += sign < 0; *text >= '0' && *text <= '9'; text++) number = number * 10 + *text - '0';
    return sign * number;
}

void format_hex(char *out, u32 word) {
    for (int digit = 0; digit < 8; digit++) out[digit] = "0123456789abcdef"[word >> (28 - 4 * digit) & 15];
    out[8] = 0;
}

size_t encode_varint(u8 *out, u64 number) {
    size_t size = 0;
    for (; number >= 128; number >>= 7) out[size++] = number | 128;
    out[size++] = number;
    return size;
}

const char *sign_name(int number, size_t *length) {
    *length = number == 0 ? 4 : 8;
    return number == 0 ? "zero" : number < 0 ? "negative" : "positive";
}

// Arrays and structures

void sort(int *items, int count) {
    for (int i = 1; i < count; i++) {
        int item = items[i], j = i;
        for (; j > 0 && items[j - 1] > item; j--) items[j] = items[j - 1];
        items[j] = item;
    }
}

int search(const short *items, int count, short wanted) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (items[middle] == wanted) return middle;
        if (items[middle] < wanted) low = middle + 1; else high = middle - 1;
    }
    return -1;
}

void multiply(int out[3][3], const signed char a[3][3], const signed char b[3][3]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            out[row][column] = 0;
            for (int k = 0; k < 3; k++) out[row][column] += a[row][k] * b[k][column];
        }
}

int commonest_nibble(u64 word) {
    u8 counts[16] = {0};
    for (int i = 0; i < 16; i++) counts[word >> 4 * i & 15]++;
    int best = 0;
    for (int i = 1; i < 16; i++) if (counts[i] > counts[best]) best = i;
    return best;
}

struct point { int x, y; };
struct box { struct point low, high; };

int distance(struct point a, struct point b) { return __builtin_abs(a.x - b.x) + __builtin_abs(a.y - b.y); }

struct box grow(const struct box *box, int by) {
    struct box grown = *box;
    grown.low.x -= by;
    grown.high.y += by;
    return grown;
}

struct node { struct node *next; u32 value; };

u32 sum_list(const struct node *node) {
    u32 sum = 0;
    for (; node; node = node->next) sum += node->value;
    return sum;
}

// State and calls

static struct { u8 items[16]; u8 head, tail; } queue;
static u32 random_state = 1;
volatile u32 ticks;

_Bool enqueue(u8 item) {
    if ((u8)(queue.head - queue.tail) == sizeof queue.items) return 0;
    queue.items[queue.head++ % sizeof queue.items] = item;
    return 1;
}

int dequeue(void) { return queue.head == queue.tail ? -1 : queue.items[queue.tail++ % sizeof queue.items]; }

u32 next_random(void) {
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    return random_state ^= random_state << 5;
}

int poll(int channel, int limit) {
    for (int attempt = 0; attempt < 3; attempt++) {
        int reading = read_sensor(channel);
        if (reading <= limit) return reading;
        log_event(attempt, ticks++);
    }
    printf("channel %d is over %lld\n", channel, (s64)limit);
    return -1;
}

u32 checksum_of_packet(void) {
    u8 packet[12];
    fill(packet, sizeof packet);
    return crc32(packet, sizeof packet);
}
