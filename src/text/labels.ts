/** The few words that code itself puts into a text. They are a table, since a model's would go out unchecked. */
export interface Labels {
  sources: string;
  /** Explains the dagger that marks a conclusion. */
  analysis: string;
  disagreement: string;
  /** {} stands for a heading of the source. */
  underHeading: string;
  unchecked: string;
  example: string;
  aboutExample: string;
  from: string;
  gaps: string;
  /** Before a person's edit that failed. */
  failed: string;
  notRun: string;
  /** For an empty section, where the sources were only searched. */
  noPassage: string;
  /** Before the names of sources that the task needed. */
  unread: string;
}

/** In the order of `Labels`. */
type Row = string[];

// biome-ignore format: one language a line
const ROWS: Record<string, Row> = {
  en: ["Sources", "Analysis: a conclusion drawn from the sources, and not stated in them.", "Sources disagree", "Under “{}” in its source", "Unchecked", "Example, unchecked: this code is in no source.", "About the example, unchecked", "From", "Not found in the sources", "Failed the check", "The examples were not run.", "No passage was found for this section.", "Not read in full"],
  ar: ["المصادر", "تحليل: استنتاج مستخلص من المصادر ولم يرد فيها.", "المصادر متعارضة", "تحت عنوان «{}» في المصدر", "غير مدقَّق", "مثال غير مدقَّق: هذه الشفرة لا ترد في أي مصدر.", "عن المثال، غير مدقَّق", "من", "لم يرد في المصادر", "لم يجتز التدقيق", "لم تُشغَّل الأمثلة.", "لم يُعثر على مقطع لهذا القسم.", "لم يُقرأ كاملًا"],
  de: ["Quellen", "Analyse: ein Schluss aus den Quellen, der dort nicht steht.", "Die Quellen widersprechen sich", "In der Quelle unter „{}“", "Ungeprüft", "Beispiel, ungeprüft: Dieser Code steht in keiner Quelle.", "Zum Beispiel, ungeprüft", "Aus", "In den Quellen nicht gefunden", "Prüfung nicht bestanden", "Die Beispiele wurden nicht ausgeführt.", "Für diesen Abschnitt wurde keine Textstelle gefunden.", "Nicht vollständig gelesen"],
  el: ["Πηγές", "Ανάλυση: συμπέρασμα από τις πηγές, που δεν αναφέρεται σε αυτές.", "Οι πηγές διαφωνούν", "Στην πηγή, κάτω από «{}»", "Χωρίς έλεγχο", "Παράδειγμα, χωρίς έλεγχο: ο κώδικας δεν υπάρχει σε καμία πηγή.", "Για το παράδειγμα, χωρίς έλεγχο", "Από", "Δεν βρέθηκε στις πηγές", "Δεν πέρασε τον έλεγχο", "Τα παραδείγματα δεν εκτελέστηκαν.", "Δεν βρέθηκε απόσπασμα για αυτή την ενότητα.", "Δεν διαβάστηκαν πλήρως"],
  es: ["Fuentes", "Análisis: una conclusión extraída de las fuentes, que no figura en ellas.", "Las fuentes discrepan", "En la fuente, bajo «{}»", "Sin verificar", "Ejemplo sin verificar: este código no figura en ninguna fuente.", "Sobre el ejemplo, sin verificar", "De", "No encontrado en las fuentes", "No superó la verificación", "Los ejemplos no se ejecutaron.", "No se encontró ningún pasaje para esta sección.", "Sin leer por completo"],
  fr: ["Sources", "Analyse : une conclusion tirée des sources, qui n’y figure pas.", "Les sources divergent", "Dans la source, sous « {} »", "Non vérifié", "Exemple non vérifié : ce code ne figure dans aucune source.", "À propos de l’exemple, non vérifié", "Tiré de", "Non trouvé dans les sources", "Vérification échouée", "Les exemples n’ont pas été exécutés.", "Aucun passage n’a été trouvé pour cette section.", "Non lus en entier"],
  hi: ["स्रोत", "विश्लेषण: स्रोतों से निकाला गया निष्कर्ष, जो उनमें लिखा नहीं है।", "स्रोतों में मतभेद है", "स्रोत में “{}” के अंतर्गत", "असत्यापित", "असत्यापित उदाहरण: यह कोड किसी स्रोत में नहीं है।", "उदाहरण के बारे में, असत्यापित", "स्रोत", "स्रोतों में नहीं मिला", "जाँच में विफल", "उदाहरण चलाए नहीं गए।", "इस खंड के लिए कोई अंश नहीं मिला।", "पूरा नहीं पढ़ा गया"],
  it: ["Fonti", "Analisi: una conclusione tratta dalle fonti, che non vi compare.", "Le fonti non concordano", "Nella fonte, sotto «{}»", "Non verificato", "Esempio non verificato: questo codice non compare in nessuna fonte.", "Sull’esempio, non verificato", "Da", "Non trovato nelle fonti", "Verifica non superata", "Gli esempi non sono stati eseguiti.", "Non è stato trovato alcun passo per questa sezione.", "Non letti per intero"],
  ja: ["出典", "分析：出典から導いた結論で、出典には記載されていません。", "出典間で記述が異なる", "出典の「{}」の項より", "未検証", "未検証の例：このコードはどの出典にもありません。", "例の説明（未検証）", "引用元", "出典で確認できなかった点", "検証で不合格", "例は実行していません。", "この節に該当する箇所は見つかりませんでした。", "全文を読んでいない資料"],
  ko: ["출처", "분석: 출처에서 이끌어 낸 결론이며, 출처에 적혀 있지는 않습니다.", "출처마다 내용이 다름", "출처의 “{}” 항목에서", "미검증", "미검증 예시: 이 코드는 어느 출처에도 없습니다.", "예시 설명(미검증)", "인용", "출처에서 찾지 못한 내용", "검증 실패", "예시는 실행하지 않았습니다.", "이 절에 해당하는 구절을 찾지 못했습니다.", "전부 읽지 못한 자료"],
  nl: ["Bronnen", "Analyse: een conclusie uit de bronnen, die daar niet staat.", "De bronnen spreken elkaar tegen", "In de bron onder ‘{}’", "Niet gecontroleerd", "Voorbeeld, niet gecontroleerd: deze code staat in geen enkele bron.", "Over het voorbeeld, niet gecontroleerd", "Uit", "Niet gevonden in de bronnen", "Controle niet doorstaan", "De voorbeelden zijn niet uitgevoerd.", "Voor dit onderdeel is geen passage gevonden.", "Niet volledig gelezen"],
  pl: ["Źródła", "Analiza: wniosek wyciągnięty ze źródeł, którego w nich nie ma.", "Źródła są rozbieżne", "W źródle pod nagłówkiem „{}”", "Niesprawdzone", "Przykład, niesprawdzony: tego kodu nie ma w żadnym źródle.", "O przykładzie, niesprawdzone", "Z", "Nie znaleziono w źródłach", "Nie przeszło weryfikacji", "Przykładów nie uruchamiano.", "Nie znaleziono fragmentu do tej sekcji.", "Nieprzeczytane w całości"],
  pt: ["Fontes", "Análise: uma conclusão tirada das fontes, que não consta delas.", "As fontes divergem", "Na fonte, sob “{}”", "Não verificado", "Exemplo não verificado: este código não consta de nenhuma fonte.", "Sobre o exemplo, não verificado", "De", "Não encontrado nas fontes", "Reprovado na verificação", "Os exemplos não foram executados.", "Não foi encontrado nenhum trecho para esta seção.", "Não lidos na íntegra"],
  ru: ["Источники", "Анализ: вывод из источников, которого в них самих нет.", "Источники расходятся", "В источнике под заголовком «{}»", "Не проверено", "Пример, не проверен: этого кода нет ни в одном источнике.", "О примере, не проверено", "Из", "Не найдено в источниках", "Не прошло проверку", "Примеры не запускались.", "Для этого раздела не найдено ни одного фрагмента.", "Прочитано не полностью"],
  sv: ["Källor", "Analys: en slutsats ur källorna, som inte står i dem.", "Källorna går isär", "I källan under ”{}”", "Ej granskat", "Exempel, ej granskat: koden finns inte i någon källa.", "Om exemplet, ej granskat", "Från", "Hittades inte i källorna", "Klarade inte granskningen", "Exemplen har inte körts.", "Inget textställe hittades för detta avsnitt.", "Inte lästa i sin helhet"],
  tr: ["Kaynaklar", "Analiz: kaynaklardan çıkarılan, ancak onlarda yer almayan bir sonuç.", "Kaynaklar çelişiyor", "Kaynakta “{}” başlığı altında", "Doğrulanmadı", "Örnek, doğrulanmadı: bu kod hiçbir kaynakta yok.", "Örnek hakkında, doğrulanmadı", "Kaynak", "Kaynaklarda bulunamadı", "Doğrulamadan geçmedi", "Örnekler çalıştırılmadı.", "Bu bölüm için bir pasaj bulunamadı.", "Tamamı okunmadı"],
  uk: ["Джерела", "Аналіз: висновок із джерел, якого в них самих немає.", "Джерела розходяться", "У джерелі під заголовком «{}»", "Не перевірено", "Приклад, не перевірено: цього коду немає в жодному джерелі.", "Про приклад, не перевірено", "З", "Не знайдено в джерелах", "Не пройшло перевірку", "Приклади не запускалися.", "Для цього розділу не знайдено жодного фрагмента.", "Прочитано не повністю"],
  zh: ["来源", "分析：根据来源得出的结论，来源中并未写明。", "各来源说法不一", "见来源中的“{}”一节", "未经核实", "示例（未经核实）：此代码不见于任何来源。", "关于示例（未经核实）", "摘自", "来源中未找到的内容", "未通过核实", "示例未经运行。", "未找到与本节相关的段落。", "未完整阅读的资料"],
};

const rowOf = (language: string): Row | undefined => ROWS[language.split("-")[0] ?? ""];

export const hasLabels = (language: string): boolean => rowOf(language) !== undefined;

/** `language` is a BCP 47 tag. Without one, or for one that the table lacks, the labels are English. */
export function labelsFor(language = ""): Labels {
  const [sources = "", analysis = "", disagreement = "", underHeading = "", ...rest] = rowOf(language) ?? ROWS.en ?? [];
  const [
    unchecked = "",
    example = "",
    aboutExample = "",
    from = "",
    gaps = "",
    failed = "",
    notRun = "",
    noPassage = "",
    unread = "",
  ] = rest;
  return {
    sources,
    analysis,
    disagreement,
    underHeading,
    unchecked,
    example,
    aboutExample,
    from,
    gaps,
    failed,
    notRun,
    noPassage,
    unread,
  };
}

const ALL_LABELS = Object.keys(ROWS).map(labelsFor);

/** Whether a heading opens a list of sources, in any of these languages. */
export const headsSources = (heading: string): boolean =>
  /^(?:references|bibliography|works cited)$/i.test(heading) ||
  Object.values(ROWS).some(([sources = ""]) => sources.toLowerCase() === heading.toLowerCase());

/** Whether a paragraph is one of the notes that code puts under a text or over an example, in any of these languages. */
export const isOwnNote = (text: string): boolean =>
  ALL_LABELS.some(({ analysis, notRun, example, gaps, noPassage }) =>
    [`† ${analysis}`, notRun, example, `${gaps}.`, noPassage].includes(text.trim()),
  );

/** A paragraph without the label that opens a list of unread sources, in any of these languages. */
export function withoutUnreadLabel(text: string): string {
  const label = ALL_LABELS.map(({ unread }) => `${unread}: `).find((each) => text.startsWith(each));
  return text.slice(label?.length);
}
