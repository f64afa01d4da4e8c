#include "recipe.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "store/h5.h"

enum { MOST_LINES = 64, MOST_VALUES = 1024, MOST_RANK = 5, CHARS_SIZE = 8 };

static const char SOUND_PARTS[] = "@format text - gridgen\n"
                                  "@format_version i4 - 1\n"
                                  "@generator text - fuzzer\n"
                                  "@name text - sound\n"
                                  "@settings text - {}\n"
                                  "/cell f8 3x3 4 0 0 0\n"
                                  "/step f8 3x3 2 0 0 0\n"
                                  "/origin f8 3 0\n"
                                  "/distance f4 2x2x2 -1 0.5 2\n"
                                  "/atoms/position f8 2x3 0 1 2 3\n"
                                  "/atoms/radius f8 2 1.5\n"
                                  "/atoms/occupancy f8 2 1\n"
                                  "/atoms/number i4 2 6 8\n";

typedef struct {
    gg_h5 h5;
    hid_t with_parents; /* link properties */
    const char *names[MOST_LINES];
    size_t name_count;
} h5_writer;

typedef struct {
    int rank;
    hsize_t size[MOST_RANK];
    double count;
} extent;

typedef union {
    double numbers[2 * MOST_VALUES];
    const char *texts[MOST_VALUES];
    char chars[MOST_VALUES][CHARS_SIZE];
} contents;

static const char *next_word(char **rest)
{
    return *rest ? strsep(rest, " ") : "";
}

static extent read_extent(const char *text)
{
    extent shape = {.count = 1};
    for (char *end; shape.rank < MOST_RANK && *text >= '0' && *text <= '9';
         text = end + (*end == 'x')) {
        shape.size[shape.rank] = strtoull(text, &end, 10);
        shape.count *= (double)shape.size[shape.rank++];
    }
    return shape;
}

/* The caller closes it. */
static hid_t make_type(gg_h5 *h5, const char *name)
{
    if (strcmp(name, "text") == 0)
        return gg_h5_text_type(h5);
    if (strcmp(name, "chars") == 0)
        return H5Tcreate(H5T_STRING, CHARS_SIZE);
    if (strcmp(name, "pair") == 0) {
        hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
        H5Tinsert(pair, "r", 0, H5T_NATIVE_DOUBLE);
        H5Tinsert(pair, "i", sizeof(double), H5T_NATIVE_DOUBLE);
        return pair;
    }
    const struct {
        const char *name;
        hid_t type;
    } numbers[] = {{"f8", H5T_IEEE_F64LE}, {"f4", H5T_IEEE_F32LE}, {"F8", H5T_IEEE_F64BE},
                   {"i4", H5T_STD_I32LE},  {"i8", H5T_STD_I64LE},  {"u1", H5T_STD_U8LE}};
    for (size_t n = 0; n < GG_COUNT(numbers); n++)
        if (strcmp(name, numbers[n].name) == 0)
            return H5Tcopy(numbers[n].type);
    return H5I_INVALID_HID;
}

/* Returns the type that `values` then has. */
static hid_t fill(contents *values, size_t count, hid_t type, const char *text)
{
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_STRING) {
        const bool is_variable = H5Tis_variable_str(type) > 0;
        for (size_t n = 0; n < count; n++)
            if (is_variable)
                values->texts[n] = text;
            else
                strncpy(values->chars[n], text, CHARS_SIZE);
        return type;
    }
    size_t given = 0;
    for (char *end; given < 2 * count; text = end, given++) {
        values->numbers[given] = strtod(text, &end);
        if (end == text)
            break;
    }
    for (size_t n = given; given > 0 && n < 2 * count; n++)
        values->numbers[n] = values->numbers[n - given];
    return kind == H5T_COMPOUND ? type : H5T_NATIVE_DOUBLE;
}

/* A large dataset stays unwritten, which takes no room. */
static void put_values(h5_writer *writer, const char *name, const char *type_name, char *rest)
{
    const extent shape = read_extent(next_word(&rest));
    const bool is_compressed = type_name[0] == 'z', is_small = shape.count <= MOST_VALUES;
    hid_t type = make_type(&writer->h5, type_name + is_compressed);
    hid_t space = H5Screate_simple(shape.rank, shape.size, NULL);
    hid_t properties = gg_h5_dataset_properties(&writer->h5), object = H5I_INVALID_HID;
    contents values = {0};
    hid_t given = fill(&values, is_small ? (size_t)shape.count : 0, type, rest ? rest : "");
    if (name[0] != '@') {
        extent chunk = shape;
        chunk.size[0] = 1;
        if (is_compressed && H5Pset_chunk(properties, chunk.rank, chunk.size) >= 0 &&
            H5Pset_shuffle(properties) >= 0)
            H5Pset_deflate(properties, 1);
        object = H5Dcreate2(writer->h5.file, name, type, space, writer->with_parents, properties,
                            H5P_DEFAULT);
        if (is_small)
            H5Dwrite(object, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, &values);
    } else if (is_small) {
        object = H5Acreate2(writer->h5.file, name + 1, type, space, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(object, given, &values);
    }
    const hid_t opened[] = {object, properties, space, type};
    for (size_t n = 0; n < GG_COUNT(opened); n++)
        gg_h5_close(&writer->h5, opened[n]);
}

static void put_line(h5_writer *writer, char *line)
{
    const char *name = next_word(&line), *type = next_word(&line);
    for (size_t n = 0; n < writer->name_count; n++)
        if (strcmp(name, writer->names[n]) == 0)
            return;
    writer->names[writer->name_count++] = name;
    if (strcmp(type, "group") == 0)
        gg_h5_close(&writer->h5, H5Gcreate2(writer->h5.file, name, writer->with_parents,
                                            H5P_DEFAULT, H5P_DEFAULT));
    else if (strcmp(type, "link") == 0)
        H5Lcreate_soft(next_word(&line), writer->h5.file, name, writer->with_parents, H5P_DEFAULT);
    else if (strcmp(type, "none") != 0)
        put_values(writer, name, type, line);
}

static void put_lines(h5_writer *writer, char *lines)
{
    for (int n = 0; lines && n < MOST_LINES / 2; n++)
        put_line(writer, strsep(&lines, "\n"));
}

void recipe_write(const char *path, char *recipe)
{
    h5_writer writer = {0};
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    writer.h5.file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    writer.with_parents = H5Pcreate(H5P_LINK_CREATE);
    REQUIRE(writer.h5.file >= 0 &&
            H5Pset_create_intermediate_group(writer.with_parents, true) >= 0);
    char sound[sizeof SOUND_PARTS];
    put_lines(&writer, recipe);
    put_lines(&writer, memcpy(sound, SOUND_PARTS, sizeof sound));
    gg_h5_close(&writer.h5, writer.with_parents);
    gg_h5_finish(&writer.h5);
}
